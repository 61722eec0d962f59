#include "metagraph/catalog/spooled.h"

#include "metagraph/catalog/lookup.h"
#include "metagraph/catalog/sent_references.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

using graph::Record;

bool looks_back(std::string_view type, std::string_view attribute) {
  if (type == "hive_db_ddl") return attribute == "db";
  if (type == "hive_table_ddl") return attribute == "table";
  return is_hive_process(type) && (attribute == "inputs" || attribute == "outputs");
}

std::int64_t dropped_at(const Record& record) {
  const Bytes noted = graph::find_field(record.extras, graph::extra::kDroppedAt);
  return noted.empty() ? record.updated.at : graph::StoredValue(noted).integer();
}

const Record* first_dropped_after(std::int64_t time, const SentName& name, Editor& editor) {
  const types::Type* type = editor.types().find(name.type);
  if (type == nullptr || name.qualified_name.empty()) return nullptr;
  std::string value;
  graph::put_string(value, name.qualified_name);
  const Record* first = nullptr;
  for (const graph::VertexId& id :
       entities_with(editor.session(), type->family(), "qualifiedName", value)) {
    const Record& record = editor.graph().record(id);
    if (!record.deleted || dropped_at(record) <= time) continue;
    if (first == nullptr || dropped_at(record) < dropped_at(*first)) first = &record;
  }
  return first;
}

}  // namespace

void note_dropped_at(std::int64_t time, std::span<const Record> deleted, Editor& editor) {
  std::string value;
  graph::put_integer(value, time);
  for (const Record& before : deleted) {
    if (editor.type_of(before).internal) continue;
    Record record = editor.graph().record(before.id);
    record.extras =
        editor.arena().copy(graph::with_field(record.extras, graph::extra::kDroppedAt, value));
    editor.graph().update(record);
  }
}

Document as_meant_at(std::int64_t time, Document document, Editor& editor) {
  Arena& arena = editor.arena();
  const SentNames names(document);
  for (auto* entities : {&document.entities, &document.referred}) {
    for (EntityInput& entity : *entities) {
      edit_references(
          entity, editor.types(), arena, [&](std::string_view attribute, json::Value reference) {
            const Record* meant = looks_back(entity.type_name, attribute)
                                      ? first_dropped_after(time, names.of(reference), editor)
                                      : nullptr;
            if (meant == nullptr) return reference;
            return json::Object(arena).add("guid", json::guid(meant->guid, arena)).value();
          });
    }
  }
  return document;
}

}  // namespace metagraph::catalog
