#include "metagraph/catalog/upsert.h"

#include "metagraph/base/text.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/records.h"

namespace metagraph::catalog {
namespace {

json::Value references_to(std::span<const Guid> guids, Arena& arena) {
  json::Array references(arena);
  for (const Guid& guid : guids) references.add(json::guid(guid, arena));
  return references.value();
}

}  // namespace

UpsertPlan plan_or_throw(Editor& editor, const Document& document, const UpsertOptions& options,
                         Omissions& omissions) {
  const Request request = make_request(document, editor.types(), options.is_import, editor.arena());
  UpsertPlan plan = plan_upsert(editor, {&request, 1}, options, omissions);
  if (!plan.rejections.empty()) throw Error(plan.rejections.front().error);
  return plan;
}

Mutations upsert(Session& session, const Document& document, const UpsertOptions& options,
                 Omissions& omissions, Arena& arena) {
  return write(session, arena, [&](Editor& editor) {
    return plan_or_throw(editor, document, options, omissions).mutations;
  });
}

void make_patch_of(const graph::Record& stored, const types::Registry& types, EntityInput& entity) {
  const types::Type& type = types.at(stored.type);
  entity.target = stored.guid;
  entity.target_name = qualified_name(type, stored).value_or("");
  entity.partial = true;
  if (entity.type_name.empty()) entity.type_name = type.name();
}

Mutations patch(Session& session, const Guid& guid, Document document, Omissions& omissions,
                Arena& arena) {
  if (document.entities.size() != 1) {
    throw Error(Code::InvalidParameters,
                cat("a patch is about one entity, not ", document.entities.size()));
  }
  make_patch_of(read_record(session, guid, arena), session.types(), document.entities.front());
  return upsert(session, document, {}, omissions, arena);
}

Guid link(Session& session, std::string_view process,
          const std::optional<std::vector<Guid>>& inputs,
          const std::optional<std::vector<Guid>>& outputs, Arena& arena) {
  json::Object lineage(arena);
  if (inputs) lineage.add("inputs", references_to(*inputs, arena));
  if (outputs) lineage.add("outputs", references_to(*outputs, arena));
  const json::Value unique = json::Object(arena).add("qualifiedName", process).value();
  const json::Value named =
      json::Object(arena).add("qualifiedName", process).add("name", process).value();

  return write(session, arena, [&](Editor& editor) {
    const bool exists =
        find_object(editor.graph(), editor.types(), {{}, "Process", unique}) != nullptr;
    const Document document{{{.type_name = "Process",
                              .partial = exists,
                              .attributes = exists ? unique : named,
                              .relationship_attributes = lineage.value()}}};
    Omissions omissions;
    return plan_or_throw(editor, document, {}, omissions).written[0][0].record->guid;
  });
}

}  // namespace metagraph::catalog
