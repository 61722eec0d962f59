#include "update_rules.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "definition_lists.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/names.h"
#include "metagraph/types/options.h"

namespace metagraph::types {
namespace {

using Names = std::vector<std::string>;

Names missing_from(const Names& kept, const Names& old) {
  const std::unordered_set<std::string_view> present(kept.begin(), kept.end());
  Names missing;
  for (const std::string& name : old) {
    checkpoint();
    if (!present.contains(name)) missing.push_back(name);
  }
  return missing;
}

void check_applicable_types(Place place, const AttributeDef& old, const AttributeDef& attribute,
                            Reporter& report) {
  if (!attribute.options.contains(option::kApplicableEntityTypes)) return;
  const auto before = option::names(old.options, option::kApplicableEntityTypes);
  const auto after = option::names(attribute.options, option::kApplicableEntityTypes);
  if (!before || !after) return;
  for (const std::string& name : missing_from(*after, *before)) {
    report.error(
        place, Code::ApplicableTypeDropped,
        cat("cannot lose ", in_quotes(name), " from its ", option::kApplicableEntityTypes));
  }
}

void check_kept_attribute(const TypeDef& def, const AttributeDef& old,
                          const AttributeDef& attribute, Reporter& report) {
  const Place place{def, attribute.name};
  if (!attribute.type_name.empty() && attribute.type_name != old.type_name) {
    report.error(place, Code::BadRequest,
                 cat("cannot change its type from ", in_quotes(old.type_name), " to ",
                     in_quotes(attribute.type_name)));
  }
  if (def.category == Category::BusinessMetadata) {
    check_applicable_types(place, old, attribute, report);
  }
}

void check_attributes(const TypeDef& old, const TypeDef& def, Reporter& report) {
  std::unordered_map<std::string_view, const AttributeDef*> unmatched;
  for (const AttributeDef& attribute : old.attributes) unmatched[attribute.name] = &attribute;
  for (const AttributeDef& attribute : def.attributes) {
    checkpoint();
    if (const auto before = unmatched.extract(attribute.name)) {
      check_kept_attribute(def, *before.mapped(), attribute, report);
    } else if (!attribute.is_optional && !attribute.name.empty()) {
      report.error({def, attribute.name}, Code::MandatoryAttributeAdded,
                   "is new to the type and so cannot be mandatory", R"(Set "isOptional": true.)");
    }
  }
  for (const AttributeDef& attribute : old.attributes) {
    checkpoint();
    if (!unmatched.contains(attribute.name)) continue;
    report.error({def, attribute.name}, Code::AttributeDropped, "cannot be dropped",
                 "An update replaces the whole definition, so it must list every attribute.");
  }
}

std::string end_in_words(const RelationshipEnd& end) {
  return cat(name_of(end.cardinality), end.is_container ? " container " : " ", in_quotes(end.name),
             " on ", in_quotes(end.type));
}

void check_relationship(const TypeDef& old, const TypeDef& def, Reporter& report) {
  if (def.relationship_category != old.relationship_category) {
    report.error({def}, Code::RelationshipCategoryChanged,
                 cat("cannot change from ", name_of(old.relationship_category), " to ",
                     name_of(def.relationship_category)));
  }
  for (std::size_t end = 0; end < 2; ++end) {
    const RelationshipEnd& before = old.ends[end];
    const RelationshipEnd& after = def.ends[end];
    if (after.type.empty() || after.name.empty()) continue;  // Reported as incomplete.
    if (before.type != after.type || before.name != after.name ||
        before.cardinality != after.cardinality || before.is_container != after.is_container) {
      report.error({def}, end == 0 ? Code::End1Changed : Code::End2Changed,
                   cat("cannot change ", kEndKeys[end], " from ", end_in_words(before), " to ",
                       end_in_words(after)));
    }
  }
}

}  // namespace

bool check_identity(const TypeDef& old, const TypeDef& def, Reporter& report) {
  if (def.name != old.name) {
    report.error(
        {def},
        old.category == Category::Relationship ? Code::RelationshipTypeRenamed : Code::BadRequest,
        cat("has the guid of ", subject(old), ", which cannot be renamed"));
    return false;
  }
  if (def.category != old.category) {
    report.error({old}, Code::TypeCategoryMismatch,
                 cat("cannot become ", noun_with_article(def.category)));
    return false;
  }
  return true;
}

void check_update(const TypeDef& old, const TypeDef& def, Reporter& report) {
  check_attributes(old, def, report);
  for (const std::string& name : missing_from(def.super_types, old.super_types)) {
    report.error({def}, Code::SupertypeDropped, cat("cannot lose its supertype ", in_quotes(name)));
  }
  if (!def.entity_types.empty()) {
    for (const std::string& name : missing_from(def.entity_types, old.entity_types)) {
      report.error({def}, Code::EntityTypeDropped,
                   cat("cannot lose ", in_quotes(name), " from its entityTypes"),
                   "The list may grow, or be emptied to allow every type.");
    }
  }
  if (def.category == Category::Relationship) check_relationship(old, def, report);
}

void drop_attributes_that_became_ends(const Type& old, TypeDef& def) {
  const auto is_own_legacy_end = [&](const Link& link) {
    if (link.relationship == nullptr) return false;
    const RelationshipEnd& end = link.relationship->def.ends[link.end];
    return end.is_legacy && end.type == old.name();
  };
  std::erase_if(def.attributes, [&](const AttributeDef& attribute) {
    checkpoint();
    const Attribute* known = old.attribute(attribute.name);
    if (known == nullptr || (known->declared && known->declarer == &old)) return false;
    return std::any_of(known->links.begin(), known->links.end(), is_own_legacy_end);
  });
}

}  // namespace metagraph::types
