#include "metagraph/formats/glossary_input.h"

#include <algorithm>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/tag_json.h"
#include "metagraph/types/names.h"

namespace metagraph::formats {
namespace {

namespace field = catalog::field;
using catalog::GlossaryInput;
using catalog::GlossaryKind;

// Those that a partial update may set.
std::vector<std::string_view> text_fields(GlossaryKind kind) {
  std::vector<std::string_view> fields{"name", "shortDescription", "longDescription"};
  if (kind == GlossaryKind::Glossary) fields.insert(fields.end(), {"language", "usage"});
  if (kind == GlossaryKind::Term) fields.insert(fields.end(), {"abbreviation", "usage"});
  return fields;
}

void require_object(std::string_view what, json::Value value) {
  if (!value.is_object()) reject(what, value, "an object");
}

std::optional<Guid> guid_in(json::Value owner, std::string_view field) {
  const std::string_view text = text_in(owner, field);
  if (text.empty()) return std::nullopt;
  const std::optional<Guid> guid = Guid::parse(text);
  if (!guid) reject(field, owner[field], "a guid");
  return guid;
}

Guid require_guid(json::Value owner, std::string_view field) {
  const std::optional<Guid> guid = guid_in(owner, field);
  if (!guid) reject(field, owner[field], "a guid");
  return *guid;
}

std::vector<GlossaryInput::Link> links_in(json::Value document, std::string_view field,
                                          std::string_view guid_key, Arena& arena) {
  std::vector<GlossaryInput::Link> links;
  for (const json::Value& header : array_in(document, field).elements()) {
    checkpoint();
    require_object(field, header);
    json::Object attributes(arena);
    for (const char* key : {"description", "expression", "status", "steward", "source"}) {
      attributes.add(key, header[key]);
    }
    links.push_back({require_guid(header, guid_key), attributes.value()});
  }
  return links;
}

}  // namespace

std::span<const json::Value> one_or_many(const json::Value& document) {
  return document.is_array() ? document.elements() : std::span(&document, 1);
}

GlossaryInput read_glossary_item(GlossaryKind kind, json::Value document, Arena& arena) {
  require_object(noun_of(kind), document);
  GlossaryInput input;
  json::Object attributes(arena);
  for (const std::string_view key : text_fields(kind)) {
    text_in(document, key);
    attributes.add(key, document[key]);
  }
  attributes.add("additionalAttributes", object_in(document, "additionalAttributes"));
  input.tags = read_tags(array_in(document, "classifications"));
  if (kind == GlossaryKind::Glossary) {
    attributes.add("qualifiedName", text_in(document, "qualifiedName"));
  } else {
    input.anchor = guid_in(object_in(document, field::kAnchor), "glossaryGuid");
  }
  if (kind == GlossaryKind::Category) {
    if (const json::Value parent = object_in(document, field::kParent); !parent.members().empty()) {
      input.parent = require_guid(parent, "categoryGuid");
    }
    for (const auto& child : links_in(document, field::kChildren, "categoryGuid", arena)) {
      input.children.push_back(child.far);
    }
    input.links[field::kTerms] = links_in(document, field::kTerms, "termGuid", arena);
  }
  if (kind == GlossaryKind::Term) {
    attributes.add("examples", array_in(document, "examples"));
    input.links[field::kCategories] = links_in(document, field::kCategories, "categoryGuid", arena);
    for (const std::string_view relation : catalog::kTermRelations) {
      input.links[relation] = links_in(document, relation, "termGuid", arena);
    }
  }
  input.attributes = attributes.value();
  return input;
}

json::Value read_glossary_patch(GlossaryKind kind, json::Value document) {
  require_object(noun_of(kind), document);
  if (document.members().empty()) throw Error(Code::BadRequest, "the partial update is empty");
  const std::vector<std::string_view> allowed = text_fields(kind);
  for (const json::Member& member : document.members()) {
    if (std::ranges::count(allowed, member.key) == 0) {
      throw Error(
          Code::InvalidPartialKey,
          cat("a partial update cannot set ", in_quotes(member.key), " of a ", noun_of(kind)),
          types::did_you_mean(member.key, allowed));
    }
    text_in(document, member.key);
  }
  return document;
}

std::vector<catalog::Assignment> read_assignments(json::Value document) {
  std::vector<catalog::Assignment> assignments;
  for (const json::Value& object : one_or_many(document)) {
    checkpoint();
    require_object(field::kAssigned, object);
    assignments.push_back({require_guid(object, "guid"),
                           object_in(object_in(object, "relationshipAttributes"), "attributes")});
  }
  return assignments;
}

std::vector<catalog::Assignment> read_unassignments(json::Value document) {
  std::vector<catalog::Assignment> assignments = read_assignments(document);
  for (std::size_t i = 0; i < assignments.size(); ++i) {
    checkpoint();
    assignments[i].relationship = guid_in(one_or_many(document)[i], "relationshipGuid");
    if (!assignments[i].relationship) {
      throw Error(
          Code::AssignmentGuidMissing,
          cat("the assignment to ", assignments[i].entity.to_string(), " has no relationshipGuid"),
          "metagraph.unassign_term() needs only the entity's guid.");
    }
  }
  return assignments;
}

}  // namespace metagraph::formats
