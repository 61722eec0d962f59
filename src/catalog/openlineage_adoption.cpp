#include "metagraph/catalog/openlineage_adoption.h"

#include "metagraph/catalog/openlineage_attributes.h"
#include "metagraph/catalog/openlineage_event.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog::openlineage {
namespace {

using graph::Record;

void adopt(const Record& record, Moment when, Note& note, Writer& writer) {
  Editor& editor = writer.editor();
  note.offer(Topic::Seen, {}, {when});
  adopt_facets(writer, record, when, note);
  const std::set<graph::VertexId> added = writer.added(record, "fields");
  for (const auto& [path, part] : writer.parts(record, "fields", "name")) {
    if (added.contains(part->id)) continue;
    const Bytes position =
        graph::find_field(part->attributes, editor.types().symbols().find("position"));
    const Field field{path,
                      {},
                      writer.text(*part, "type"),
                      writer.text(*part, "documentation"),
                      position.empty() ? 0 : graph::StoredValue(position).integer()};
    note.offer(Topic::FieldRead, path, {when, editor.arena().copy(field.encoded())});
  }
}

}  // namespace

void adopt_datasets(const Names& names, Writer& writer, Notebook& notebook) {
  std::vector<std::string_view> unknown;
  for (const std::string_view name : names) {
    if (notebook.note(Subject::Dataset, name).about(Topic::Applied).empty())
      unknown.push_back(name);
    adopt_revived(name, writer, notebook);
    adopt_revived(main_name(name, notebook), writer, notebook);
  }
  const types::Type& type = writer.model().dataset;
  writer.load_names(type, unknown);
  for (const std::string_view name : unknown) {
    const Record* record = writer.named(type, name);
    if (record == nullptr || record->type != type.symbol) continue;
    Note& note = notebook.note(Subject::Dataset, name);
    note.offer(Topic::Entity, writer.guid_text(*record), {{kLongAgo}});
    adopt(*record, {kLongAgo}, note, writer);
  }
}

void adopt_revived(std::string_view name, Writer& writer, Notebook& notebook) {
  Note& note = notebook.note(Subject::Dataset, name);
  for (const auto& [key, fact] : note.about(Topic::Entity)) {
    if (note.find(Topic::Gone, key.second) == nullptr) continue;
    const Record* record = writer.find(key.second);
    if (record == nullptr || record->deleted || record->type != writer.model().dataset.symbol) {
      continue;
    }
    // The drop has moved this fact to just after itself.
    adopt(*record, {fact.when.at}, note, writer);
    note.forget(Topic::Gone);
    return;
  }
}

}  // namespace metagraph::catalog::openlineage
