#include "metagraph/catalog/openlineage_bindings.h"

#include "metagraph/base/text.h"

namespace metagraph::catalog::openlineage {

using graph::Record;

Bindings::Bindings(std::string_view job, Note& note, Datasets& datasets, Writer& writer)
    : job_(job),
      note_(note),
      datasets_(datasets),
      writer_(writer),
      arena_(writer.editor().arena()) {
  for (const Topic topic : {Topic::BoundTable, Topic::BoundColumn}) {
    before_.insert(note.about(topic).begin(), note.about(topic).end());
    note.forget(topic);
  }
}

const Record* Bindings::bound(const Note::Key& key, Tick at) {
  const auto found = before_.find(key);
  if (found == before_.end() || found->second.when.at < at) return nullptr;
  const Guid guid = Guid::from_bytes(ByteReader(found->second.value).take(Guid::kSize));
  const Record* record = writer_.editor().graph().find(guid);
  return record != nullptr && !record->deleted ? record : nullptr;
}

// The value is the table's vertex and, if the event's name led to it, a hash of its own name. While
// it keeps that name, the dataset decides, since symlinks may have changed.
Dataset& Bindings::dataset(std::string_view name, Tick at) {
  const auto with_name = [&](const Record& table) {
    return cat(table.id.bytes(), fingerprint(writer_.text(table, "qualifiedName"), arena_));
  };
  const Use use = datasets_.used_by(job_, name, at);
  const Note::Key key(Topic::BoundTable, name);
  if (const Record* table = bound(key, use.at);
      table != nullptr && before_.at(key).value != with_name(*table)) {
    note_.offer(key.first, key.second, before_.at(key));
    return datasets_.of_table(*table);
  }
  if (use.dataset.is_table) {
    const Record& table = *use.dataset.entity;
    const Bytes value = use.dataset.is_renamed ? table.id.bytes() : arena_.copy(with_name(table));
    note_.offer(key.first, key.second, {{use.at}, value});
  }
  return use.dataset;
}

const Record* Bindings::field(std::string_view output, Dataset& dataset, std::string_view path,
                              Tick at) {
  if (!dataset.is_table) return datasets_.field(dataset, path);
  std::string place(dataset.entity->id.bytes());
  put_sized(place, output);
  const Note::Key key(Topic::BoundColumn, fingerprint(place += path, arena_));
  const Record* column = bound(key, at);
  if (column == nullptr) column = datasets_.field(dataset, path);
  if (column != nullptr) note_.offer(key.first, key.second, {{at}, column->id.bytes()});
  return column;
}

}  // namespace metagraph::catalog::openlineage
