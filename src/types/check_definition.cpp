#include "check_definition.h"

#include <algorithm>
#include <array>

#include "definition_lists.h"
#include "metagraph/base/ascii.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/limits.h"
#include "metagraph/types/names.h"

namespace metagraph::types {
namespace {

// A type of such a name would share its property key with a field of every type's vertex.
constexpr std::array<std::string_view, 5> kReservedNames{"description", "version", "options",
                                                         "name", "servicetype"};

constexpr const char* kNameHint =
    "A name starts with a letter and goes on with letters, digits, underscores and spaces.";
constexpr const char* kClassificationNameHint =
    "A name starts with a letter and goes on with letters, digits, underscores, spaces and dots.";

bool is_name_part(char c) { return ascii::is_alphanumeric(c) || c == '_' || c == ' '; }
bool is_beyond_ascii(char c) { return static_cast<unsigned char>(c) >= 0x80; }

bool is_plain_name(std::string_view name) {
  if (name.starts_with("__")) name.remove_prefix(2);
  return !name.empty() && ascii::is_letter(name[0]) &&
         std::all_of(name.begin(), name.end(), is_name_part);
}

bool is_classification_name(std::string_view name) {
  return (ascii::is_letter(name[0]) || is_beyond_ascii(name[0])) &&
         std::all_of(name.begin(), name.end(),
                     [](char c) { return is_name_part(c) || c == '.' || is_beyond_ascii(c); });
}

bool check_length(Place place, std::string_view what, std::string_view name, Reporter& report) {
  if (name.size() <= kMaxNameLength) return true;
  report.error(place, Code::LimitExceeded,
               cat("has ", what, " of ", name.size(), " bytes, more than ", kMaxNameLength));
  return false;
}

void check_name(const TypeDef& def, Reporter& report) {
  if (def.name.empty()) {
    report.add({.code = Code::InvalidTypeName,
                .message = cat(noun_with_article(def.category), " has no name")});
    return;
  }
  if (!check_length({def}, "a name", def.name, report)) return;
  const bool classification = def.category == Category::Classification;
  if (!(classification ? is_classification_name(def.name) : is_plain_name(def.name))) {
    report.error({def}, Code::InvalidTypeName, "has an invalid name",
                 classification ? kClassificationNameHint : kNameHint);
  } else if (built_in_kind(def.name)) {
    report.error({def}, Code::ReservedTypeName, "has the name of a built-in type");
  } else if (std::count(kReservedNames.begin(), kReservedNames.end(), def.name) > 0) {
    report.error({def}, Code::ReservedTypeName, "has a reserved name");
  }
}

void check_attribute(const TypeDef& def, const AttributeDef& attribute, Reporter& report) {
  const Place place{def, attribute.name};
  if (attribute.name.empty()) {
    report.error(place, Code::IncompleteDefinition, "has an attribute without a name");
    return;
  }
  check_length(place, "a name", attribute.name, report);
  if (attribute.type_name.empty()) {
    report.error(place, Code::IncompleteDefinition, "has no typeName");
  }
  if (def.category == Category::BusinessMetadata && !is_plain_name(attribute.name)) {
    report.error(place, Code::InvalidAttributeName, "has an invalid name", kNameHint);
  }
}

void check_elements(const TypeDef& def, Reporter& report) {
  if (def.elements.empty()) report.error({def}, Code::IncompleteDefinition, "has no elementDefs");
  for (const EnumElement& element : def.elements) {
    checkpoint();
    check_length({def}, "a value", element.value, report);
    if (element.value.empty()) {
      report.error({def}, Code::IncompleteDefinition, "has an element without a value");
    } else if (!element.ordinal) {
      report.error({def}, Code::IncompleteDefinition,
                   cat("has no ordinal for its element ", in_quotes(element.value)));
    }
  }
}

void check_end(const TypeDef& def, std::string_view key, const RelationshipEnd& end,
               Reporter& report) {
  if (end.type.empty() && end.name.empty()) {
    report.error({def}, Code::IncompleteDefinition, cat("has no ", key, " with a type and a name"));
  } else if (end.type.empty() || end.name.empty()) {
    report.error({def}, Code::IncompleteDefinition,
                 cat("has no ", end.type.empty() ? "type" : "name", " in ", key));
  }
  check_length({def}, "an end name", end.name, report);
  if (end.cardinality == Cardinality::List) {
    report.error({def}, Code::ListOnRelationshipEnd, cat("has the cardinality LIST in ", key),
                 "An end is SINGLE or SET.");
  }
}

void check_containers(const TypeDef& def, Reporter& report) {
  const auto& [first, second] = def.ends;
  const RelationshipCategory category = def.relationship_category;
  const bool composition = category == RelationshipCategory::Composition;
  const RelationshipEnd& child = first.is_container ? second : first;
  if (first.is_container && second.is_container) {
    report.error({def}, Code::TwoContainers, "has isContainer set on both ends");
  } else if (category == RelationshipCategory::Association) {
    if (!first.is_container && !second.is_container) return;
    report.error({def}, Code::ContainerInAssociation, "is an ASSOCIATION but has a container end",
                 "Set relationshipCategory to AGGREGATION or COMPOSITION.");
  } else if (!first.is_container && !second.is_container) {
    report.error(
        {def}, composition ? Code::CompositionWithoutContainer : Code::AggregationWithoutContainer,
        cat("has the category ", name_of(category), " but no container end"),
        "Set isContainer on the end that holds the other.");
  } else if (composition && child.cardinality == Cardinality::Set) {
    report.error(
        {def}, Code::CompositionWithManyParents,
        cat("is a COMPOSITION but its end ", in_quotes(child.name), " is a SET of parents"),
        "Make that end SINGLE, or the relationship an AGGREGATION.");
  }
}

void check_relationship(const TypeDef& def, Reporter& report) {
  check_end(def, kEndKeys[0], def.ends[0], report);
  check_end(def, kEndKeys[1], def.ends[1], report);
  const bool lacks_an_end = def.ends[0] == RelationshipEnd{} || def.ends[1] == RelationshipEnd{};
  if (!lacks_an_end) check_containers(def, report);
  if (def.relationship_label) check_length({def}, "a label", *def.relationship_label, report);
}

}  // namespace

void check_definition(const TypeDef& def, Reporter& report) {
  check_name(def, report);
  for (const AttributeDef& attribute : def.attributes) {
    checkpoint();
    check_attribute(def, attribute, report);
  }
  if (def.category == Category::Enum) check_elements(def, report);
  if (def.category == Category::Relationship) check_relationship(def, report);
}

void report_defined_twice(Category first, const TypeDef& second, Reporter& report) {
  if (first == second.category) {
    report.error({second}, Code::TypeExists, "is defined twice");
  } else {
    report.error({second}, Code::TypeCategoryMismatch,
                 cat("is also defined as ", noun_with_article(first)));
  }
}

}  // namespace metagraph::types
