#include <algorithm>
#include <array>
#include <utility>

#include "definition_lists.h"
#include "fields.h"
#include "metagraph/base/bytes.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/types/definition_json.h"
#include "metagraph/types/limits.h"
#include "metagraph/types/names.h"
#include "metagraph/types/reporter.h"
#include "metagraph/types/scalars.h"

namespace metagraph::types {
namespace {

// The keys that are read, and the others that Atlas's files have.
constexpr auto kDefinitionFields = std::to_array<std::string_view>({"name",
                                                                    "category",
                                                                    "guid",
                                                                    "description",
                                                                    "typeVersion",
                                                                    "serviceType",
                                                                    "options",
                                                                    "version",
                                                                    "createTime",
                                                                    "updateTime",
                                                                    "createdBy",
                                                                    "updatedBy",
                                                                    "attributeDefs",
                                                                    "elementDefs",
                                                                    "defaultValue",
                                                                    "superTypes",
                                                                    "entityTypes",
                                                                    "endDef1",
                                                                    "endDef2",
                                                                    "relationshipCategory",
                                                                    "relationshipLabel",
                                                                    "propagateTags",
                                                                    "subTypes",
                                                                    "relationshipAttributeDefs",
                                                                    "businessAttributeDefs",
                                                                    "namespaceAttributeDefs",
                                                                    "dateFormatter",
                                                                    "service_type"});
constexpr auto kAttributeFields = std::to_array<std::string_view>(
    {"name", "typeName", "isOptional", "cardinality", "valuesMinCount", "valuesMaxCount",
     "isUnique", "isIndexable", "includeInNotification", "searchWeight", "defaultValue",
     "description", "displayName", "indexType", "options", "constraints"});
constexpr auto kEndFields = std::to_array<std::string_view>(
    {"type", "name", "cardinality", "isContainer", "isLegacyAttribute", "description"});
constexpr auto kElementFields =
    std::to_array<std::string_view>({"value", "ordinal", "description"});

std::optional<std::string> parse_index_type(std::string_view name) {
  if (name != "DEFAULT" && name != "STRING") return std::nullopt;
  return std::string(name);
}

Cardinality read_cardinality(const Fields& fields) {
  return fields.choice("cardinality", parse_cardinality, "SINGLE, LIST or SET")
      .value_or(Cardinality::Single);
}

void read_constraint(const Fields& fields, AttributeDef& attribute) {
  const std::string type = fields.text("type");
  if (equal_ignoring_case(type, "ownedRef")) {
    attribute.owned_ref = true;
  } else if (equal_ignoring_case(type, "inverseRef")) {
    attribute.inverse_ref = fields.object("params").text("attribute");
  }
}

AttributeDef read_attribute(const Fields& element) {
  AttributeDef attribute;
  attribute.name = element.text("name");
  const Fields fields = element.of_attribute(attribute.name);
  fields.warn_of_misspelt(kAttributeFields);
  attribute.type_name = fields.text("typeName");
  attribute.is_optional = fields.flag("isOptional");
  attribute.cardinality = read_cardinality(fields);
  attribute.min_count = fields.integer("valuesMinCount").value_or(-1);
  attribute.max_count = fields.integer("valuesMaxCount").value_or(-1);
  attribute.is_unique = fields.flag("isUnique");
  attribute.is_indexable = fields.flag("isIndexable");
  attribute.include_in_notification = fields.flag("includeInNotification");
  attribute.search_weight = fields.integer("searchWeight").value_or(-1);
  attribute.default_value = fields.optional_text("defaultValue");
  attribute.description = fields.optional_text("description");
  attribute.display_name = fields.optional_text("displayName");
  attribute.index_type = fields.choice("indexType", parse_index_type, "DEFAULT or STRING");
  attribute.options = fields.options("options");
  for (const Fields& constraint : fields.objects("constraints")) {
    read_constraint(constraint, attribute);
  }
  return attribute;
}

void read_enum(const Fields& fields, TypeDef& def) {
  for (const Fields& element : fields.objects("elementDefs")) {
    checkpoint();
    element.warn_of_misspelt(kElementFields);
    def.elements.push_back({.value = element.text("value"),
                            .ordinal = element.integer("ordinal"),
                            .description = element.optional_text("description")});
  }
  def.default_element = fields.optional_text("defaultValue");
}

RelationshipEnd read_end(const Fields& fields) {
  fields.warn_of_misspelt(kEndFields);
  return {.type = fields.text("type"),
          .name = fields.text("name"),
          .cardinality = read_cardinality(fields),
          .is_container = fields.flag("isContainer"),
          .is_legacy = fields.flag("isLegacyAttribute"),
          .description = fields.optional_text("description")};
}

void read_relationship(const Fields& fields, TypeDef& def) {
  def.ends = {read_end(fields.object(kEndKeys[0])), read_end(fields.object(kEndKeys[1]))};
  def.relationship_category = fields
                                  .choice("relationshipCategory", parse_relationship_category,
                                          "ASSOCIATION, AGGREGATION or COMPOSITION")
                                  .value_or(RelationshipCategory::Association);
  def.propagate_tags =
      fields.choice("propagateTags", parse_propagation, "NONE, ONE_TO_TWO, TWO_TO_ONE or BOTH")
          .value_or(graph::Propagation::None);
  def.relationship_label = fields.optional_text("relationshipLabel");
}

void read_common_fields(const Fields& fields, TypeDef& def) {
  def.name = fields.text("name");
  def.guid = fields.guid("guid");
  def.description = fields.text("description");
  def.type_version = fields.text("typeVersion");
  def.service_type = fields.text("serviceType");
  def.options = fields.options("options");
  def.version = fields.long_integer("version").value_or(0);
  def.create_time = fields.long_integer("createTime").value_or(0);
  def.update_time = fields.long_integer("updateTime").value_or(0);
  def.created_by = fields.text("createdBy");
  def.updated_by = fields.text("updatedBy");
}

TypeDef read_definition(json::Value object, Category category, Reporter& reporter) {
  TypeDef def;
  def.category = category;
  const Fields fields(object, {def}, reporter);
  read_common_fields(fields, def);
  fields.warn_of_misspelt(kDefinitionFields);
  if (const json::Value stated = object["category"];
      !stated.is_null() && stated.text() != name_of(category)) {
    reporter.error({def}, Code::TypeCategoryMismatch,
                   cat("has the category ", json::excerpt(stated), " but is listed among those of ",
                       name_of(category)));
  }
  if (category == Category::Enum) {
    read_enum(fields, def);
    return def;
  }
  for (const Fields& attribute : fields.objects("attributeDefs")) {
    checkpoint();
    def.attributes.push_back(read_attribute(attribute));
  }
  if (category == Category::Entity || category == Category::Classification) {
    def.super_types = fields.texts("superTypes");
  }
  if (category == Category::Classification) def.entity_types = fields.texts("entityTypes");
  if (category == Category::Relationship) read_relationship(fields, def);
  return def;
}

void read_list(json::Value list, const DefinitionList& kind, Reporter& reporter, TypeDefs& defs) {
  if (!list.is_null() && !list.is_array()) {
    reporter.add({.message = cat(kind.key, " must be a list, not ", json::excerpt(list))});
  }
  if (list.elements().size() > kMaxTypes) {
    reporter.add({.code = Code::LimitExceeded,
                  .message = cat(kind.key, " lists more than ", kMaxTypes, " types")});
    return;
  }
  for (const json::Value element : list.elements()) {
    checkpoint();
    if (element.is_object()) {
      defs.push_back(read_definition(element, kind.category, reporter));
    } else if (!element.is_null()) {
      reporter.add({.message = cat("a definition in ", kind.key, " must be an object, not ",
                                   json::excerpt(element))});
    }
  }
}

void warn_of_misspelt_lists(json::Value document, Reporter& reporter) {
  std::vector<std::string_view> keys;
  keys.reserve(kDefinitionLists.size());
  for (const DefinitionList& list : kDefinitionLists) keys.push_back(list.key);
  for (const auto& [key, value] : document.members()) {
    if (value.is_null() || std::find(keys.begin(), keys.end(), key) != keys.end()) continue;
    std::string hint = did_you_mean(key, keys);
    if (hint.empty()) continue;
    reporter.add({.severity = Severity::Warning,
                  .message = cat("the unknown field ", in_quotes(key), " is ignored"),
                  .hint = std::move(hint)});
  }
}

TypeDefs read_single(json::Value object, Reporter& reporter) {
  if (const auto category = parse_category(object["category"].text())) {
    return {read_definition(object, *category, reporter)};
  }
  reporter.add({.type_name = abridged(object["name"].text()),
                .code = Code::TypeCategoryMismatch,
                .message = cat("type ", json::excerpt(object["name"]), " has the unknown category ",
                               json::excerpt(object["category"])),
                .hint = "The categories are ENUM, STRUCT, CLASSIFICATION, ENTITY, RELATIONSHIP and "
                        "BUSINESS_METADATA."});
  return {};
}

}  // namespace

TypeDefs read_definitions(json::Value document, Problems& problems) {
  Reporter reporter(problems);
  if (!document.is_object()) {
    reporter.add(
        {.message = cat("type definitions must be a JSON object, not ", json::excerpt(document)),
         .hint = std::string(kDefinitionListsHint)});
    return {};
  }
  if (!document["category"].is_null()) return read_single(document, reporter);
  warn_of_misspelt_lists(document, reporter);
  TypeDefs defs;
  for (const DefinitionList& list : kDefinitionLists) {
    read_list(document[list.key], list, reporter, defs);
  }
  return defs;
}

TypeDef decode_definition(Bytes stored) {
  Arena arena;
  const json::Value object = plain_json(stored, arena);
  const auto category = parse_category(object["category"].text());
  if (!category) throw_damaged("a stored type definition cannot be read");
  Problems problems;
  Reporter reporter(problems);
  TypeDef def = read_definition(object, *category, reporter);
  if (reporter.failed()) throw_damaged(problems.front().message);
  return def;
}

}  // namespace metagraph::types
