#include "metagraph/types/definition.h"

#include <algorithm>
#include <limits>
#include <unordered_set>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/names.h"

namespace metagraph::types {
namespace {

template <std::size_t kCount>
using Spellings = std::array<std::string_view, kCount>;

// Each in the order of its enum.
constexpr Spellings<6> kCategories{"ENUM",   "STRUCT",       "CLASSIFICATION",
                                   "ENTITY", "RELATIONSHIP", "BUSINESS_METADATA"};
constexpr Spellings<3> kCardinalities{"SINGLE", "LIST", "SET"};
constexpr Spellings<3> kRelationshipCategories{"ASSOCIATION", "AGGREGATION", "COMPOSITION"};
constexpr Spellings<4> kPropagations{"NONE", "ONE_TO_TWO", "TWO_TO_ONE", "BOTH"};

template <typename Enum, std::size_t kCount>
std::optional<Enum> parse(const Spellings<kCount>& spellings, std::string_view name) {
  const auto found = std::find(spellings.begin(), spellings.end(), name);
  if (found == spellings.end()) return std::nullopt;
  return static_cast<Enum>(found - spellings.begin());
}

// Items without a key all stay, for validation to find.
template <typename Item, typename KeyOf>
void keep_first_of_each(std::vector<Item>& items, KeyOf key_of) {
  std::unordered_set<std::string> seen;
  std::vector<Item> kept;
  for (Item& item : items) {
    checkpoint();
    std::string key = key_of(item);
    if (key.empty() || seen.insert(std::move(key)).second) kept.push_back(std::move(item));
  }
  items = std::move(kept);
}

template <typename Item>
void keep_last_ignoring_case(std::vector<Item>& items, std::string Item::*name) {
  std::reverse(items.begin(), items.end());
  keep_first_of_each(items, [name](const Item& item) { return folded(item.*name); });
  std::reverse(items.begin(), items.end());
}

void normalize_counts(AttributeDef& attribute) {
  const bool single = attribute.cardinality == Cardinality::Single;
  if (attribute.is_optional) {
    attribute.min_count = 0;
  } else if (single || attribute.min_count < 1) {
    attribute.min_count = 1;
  }
  if (single) {
    attribute.max_count = 1;
  } else if (attribute.max_count < 2) {
    attribute.max_count = std::numeric_limits<std::int32_t>::max();
  }
}

}  // namespace

std::string_view name_of(Category category) {
  return kCategories.at(static_cast<std::size_t>(category));
}

std::string_view name_of(Cardinality cardinality) {
  return kCardinalities.at(static_cast<std::size_t>(cardinality));
}

std::string_view name_of(RelationshipCategory category) {
  return kRelationshipCategories.at(static_cast<std::size_t>(category));
}

std::string_view name_of(graph::Propagation propagation) {
  return kPropagations.at(static_cast<std::size_t>(propagation));
}

std::optional<graph::Propagation> parse_propagation(std::string_view name) {
  return parse<graph::Propagation>(kPropagations, name);
}

std::optional<Category> parse_category(std::string_view name) {
  return parse<Category>(kCategories, name);
}

std::optional<Cardinality> parse_cardinality(std::string_view name) {
  return parse<Cardinality>(kCardinalities, name);
}

std::optional<RelationshipCategory> parse_relationship_category(std::string_view name) {
  return parse<RelationshipCategory>(kRelationshipCategories, name);
}

AttributeDef end_attribute(const TypeDef& relationship, int end) {
  const RelationshipEnd& near = relationship.ends.at(end);
  const std::string& target = relationship.ends.at(1 - end).type;
  const bool composition = relationship.relationship_category == RelationshipCategory::Composition;
  AttributeDef attribute;
  attribute.name = near.name;
  attribute.type_name =
      near.cardinality == Cardinality::Single ? target : cat("array<", target, '>');
  attribute.cardinality = near.cardinality;
  attribute.is_optional = !composition || near.is_container;
  attribute.owned_ref = composition && near.is_container;
  return attribute;
}

void normalize(TypeDef& def) {
  keep_last_ignoring_case(def.attributes, &AttributeDef::name);
  keep_last_ignoring_case(def.elements, &EnumElement::value);
  const auto itself = [](const std::string& name) { return name; };
  keep_first_of_each(def.super_types, itself);
  keep_first_of_each(def.entity_types, itself);
  for (AttributeDef& attribute : def.attributes) normalize_counts(attribute);
  if (def.relationship_label == "") def.relationship_label.reset();
}

}  // namespace metagraph::types
