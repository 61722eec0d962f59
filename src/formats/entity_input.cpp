#include "metagraph/formats/entity_input.h"

#include <array>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/request.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/tag_json.h"

namespace metagraph::formats {
namespace {

using catalog::Document;
using catalog::EntityInput;

// The keys that are read, and the others that Atlas writes. A bare entity is its own document.
constexpr auto kKnownKeys = std::to_array<std::string_view>({"typeName",
                                                             "attributes",
                                                             "guid",
                                                             "relationshipAttributes",
                                                             "version",
                                                             "expectedVersion",
                                                             "status",
                                                             "createTime",
                                                             "updateTime",
                                                             "createdBy",
                                                             "updatedBy",
                                                             "classifications",
                                                             "labels",
                                                             "customAttributes",
                                                             "businessAttributes",
                                                             "isIncomplete",
                                                             "provenanceType",
                                                             "proxy",
                                                             "isProxy",
                                                             "homeId",
                                                             "entity",
                                                             "entities",
                                                             "referredEntities",
                                                             "meanings",
                                                             "meaningNames",
                                                             "classificationNames",
                                                             "displayText",
                                                             "pendingTasks",
                                                             "uniqueAttributes",
                                                             "namespaceAttributes"});

void note_misspelt_keys(json::Value object, EntityInput& input) {
  for (const auto& [key, value] : object.members()) {
    checkpoint();
    if (!value.is_null() && intended_key(key, kKnownKeys)) input.misspelt_keys.push_back(key);
  }
}

catalog::SystemFields read_system_fields(json::Value entity) {
  const std::string_view status = text_in(entity, "status");
  if (!status.empty() && status != "ACTIVE" && status != "DELETED" && status != "PURGED") {
    reject("status", entity["status"], "ACTIVE or DELETED");
  }
  return {.deleted = !status.empty() && status != "ACTIVE",
          .incomplete = entity["isIncomplete"].is_true(),
          .create_time = integer_in(entity, "createTime"),
          .update_time = integer_in(entity, "updateTime"),
          .created_by = text_in(entity, "createdBy"),
          .updated_by = text_in(entity, "updatedBy"),
          .home_id = text_in(entity, "homeId"),
          .is_proxy = entity["isProxy"].is_true() || entity["proxy"].is_true(),
          .provenance_type = integer_in(entity, "provenanceType").value_or(0),
          .tag_blocks = array_in(entity, "blockedPropagatedClassifications")};
}

EntityInput read_entity(json::Value entity, bool needs_type) {
  checkpoint();
  if (!entity.is_object()) {
    throw Error(Code::InvalidParameters, cat(json::excerpt(entity), " is not an entity"));
  }
  EntityInput input;
  note_misspelt_keys(entity, input);
  try {
    input.type_name = text_in(entity, "typeName");
    input.guid = text_in(entity, "guid");
    input.attributes = object_in(entity, "attributes");
    input.relationship_attributes = object_in(entity, "relationshipAttributes");
    input.labels = array_in(entity, "labels");
    input.custom_attributes = object_in(entity, "customAttributes");
    input.business_attributes = object_in(entity, "businessAttributes");
    input.tags = read_tags(array_in(entity, "classifications"));
    input.version = integer_in(entity, "version").value_or(0);
    input.expected_version = integer_in(entity, "expectedVersion");
    input.system = read_system_fields(entity);
    if (needs_type && input.type_name.empty()) {
      throw Error(Code::UnknownEntityType, R"(it has no "typeName")");
    }
  } catch (const Error& error) {
    throw catalog::about(input, error);
  }
  return input;
}

Document read_entities(json::Value document, bool needs_type) {
  Document result;
  const json::Value one = object_in(document, "entity");
  const json::Value many = document.is_array() ? document : array_in(document, "entities");
  result.entities.reserve(many.elements().size() + 1);
  if (!one.is_null()) result.entities.push_back(read_entity(one, needs_type));
  for (const json::Value entity : many.elements()) {
    result.entities.push_back(read_entity(entity, needs_type));
  }
  if (!result.entities.empty()) {
    note_misspelt_keys(document, result.entities.front());
  } else if (document.find("typeName") != nullptr || document.find("attributes") != nullptr ||
             document.find("relationshipAttributes") != nullptr) {
    result.entities.push_back(read_entity(document, needs_type));
  }
  for (const auto& [guid, entity] : object_in(document, "referredEntities").members()) {
    if (entity.is_null()) continue;
    result.referred.push_back(read_entity(entity, true));
    result.referred.back().guid = guid;
  }
  return result;
}

}  // namespace

Document read_document(json::Value document) {
  Document result = read_entities(document, true);
  if (result.entities.empty()) {
    throw Error(Code::InvalidParameters, cat(json::excerpt(document), " holds no entity"),
                document.find("entityDefs") != nullptr
                    ? "Type definitions go to metagraph.create_types() or metagraph.import_types()."
                    : R"(Write {"entity": {...}} or {"entities": [...]}.)");
  }
  return result;
}

Document read_patch(json::Value patch) {
  if (!patch.is_object()) {
    throw Error(Code::InvalidParameters, cat("the patch ", json::excerpt(patch), " is no object"));
  }
  const bool is_entity = patch["entity"].is_object() || patch["attributes"].is_object() ||
                         patch["relationshipAttributes"].is_object();
  if (is_entity) return read_entities(patch, false);
  return {{{.is_flat = true, .attributes = patch}}};
}

catalog::RelationshipInput read_relationship(json::Value document) {
  const json::Value source =
      document["relationship"].is_object() ? document["relationship"] : document;
  if (!source.is_object()) {
    throw Error(Code::InvalidParameters, cat(json::excerpt(source), " is not a relationship"));
  }
  catalog::RelationshipInput input{.type_name = text_in(source, "typeName")};
  if (const std::string_view guid = text_in(source, "guid");
      !guid.empty() && !types::is_temporary(guid)) {
    input.guid = Guid::parse(guid);
    if (!input.guid) reject("guid", source["guid"], "a UUID");
  }
  if (!source["end1"].is_null()) input.ends[0] = types::ObjectId::read(source["end1"]);
  if (!source["end2"].is_null()) input.ends[1] = types::ObjectId::read(source["end2"]);
  input.attributes = object_in(source, "attributes");
  if (const std::string_view flow = text_in(source, "propagateTags"); !flow.empty()) {
    input.propagation = types::parse_propagation(flow);
    if (!input.propagation) {
      reject("propagateTags", source["propagateTags"], "NONE, ONE_TO_TWO, TWO_TO_ONE or BOTH");
    }
  }
  input.version = integer_in(source, "version").value_or(0);
  if (const json::Value blocked = array_in(source, "blockedPropagatedClassifications");
      !blocked.is_null()) {
    input.blocked = read_tags(blocked);
  }
  return input;
}

}  // namespace metagraph::formats
