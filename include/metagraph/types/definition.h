// Type definitions as users write them, field for field as in Atlas's JSON.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/base/guid.h"
#include "metagraph/graph/elements.h"

namespace metagraph::types {

enum class Category : std::uint8_t {
  Enum,
  Struct,
  Classification,
  Entity,
  Relationship,
  BusinessMetadata
};
enum class Cardinality : std::uint8_t { Single, List, Set };
enum class RelationshipCategory : std::uint8_t { Association, Aggregation, Composition };

/// Atlas's spellings: "BUSINESS_METADATA", "SET", "COMPOSITION", "ONE_TO_TWO".
std::string_view name_of(Category category);
std::string_view name_of(Cardinality cardinality);
std::string_view name_of(RelationshipCategory category);
std::string_view name_of(graph::Propagation propagation);
std::optional<graph::Propagation> parse_propagation(std::string_view name);
std::optional<Category> parse_category(std::string_view name);
std::optional<Cardinality> parse_cardinality(std::string_view name);
std::optional<RelationshipCategory> parse_relationship_category(std::string_view name);

using Options = std::map<std::string, std::string, std::less<>>;

struct AttributeDef {
  std::string name;
  std::string type_name;
  bool is_optional = false;
  Cardinality cardinality = Cardinality::Single;
  std::int32_t min_count = -1;
  std::int32_t max_count = -1;
  bool is_unique = false;
  bool is_indexable = false;
  bool include_in_notification = false;
  std::int32_t search_weight = -1;
  std::optional<std::string> default_value;
  std::optional<std::string> description;
  std::optional<std::string> display_name;
  std::optional<std::string> index_type;
  bool owned_ref = false;
  /// The attribute that an inverseRef constraint names; empty if the constraint names none.
  std::optional<std::string> inverse_ref;
  Options options;

  bool operator==(const AttributeDef&) const = default;
};

struct EnumElement {
  std::string value;
  std::optional<std::int32_t> ordinal;
  std::optional<std::string> description;

  bool operator==(const EnumElement&) const = default;
};

struct RelationshipEnd {
  std::string type;
  std::string name;  ///< The attribute that appears on `type`.
  Cardinality cardinality = Cardinality::Single;
  bool is_container = false;
  bool is_legacy = false;
  std::optional<std::string> description;

  bool operator==(const RelationshipEnd&) const = default;
};

/// A definition of any category. Fields of other categories stay empty.
struct TypeDef {
  Category category = Category::Entity;
  std::string name;
  std::optional<Guid> guid;  ///< Set in every stored definition.
  std::string description;
  std::string type_version;
  std::string service_type;
  Options options;
  std::int64_t version = 0;
  std::int64_t create_time = 0;
  std::int64_t update_time = 0;
  std::string created_by;
  std::string updated_by;

  std::vector<AttributeDef> attributes;
  std::vector<std::string> super_types;
  std::vector<std::string> entity_types;

  std::vector<EnumElement> elements;
  std::optional<std::string> default_element;

  std::array<RelationshipEnd, 2> ends;
  RelationshipCategory relationship_category = RelationshipCategory::Association;
  graph::Propagation propagate_tags = graph::Propagation::None;
  std::optional<std::string> relationship_label;

  bool operator==(const TypeDef&) const = default;
};

using TypeDefs = std::vector<TypeDef>;

/// The attribute that end 0 or 1 of a relationship puts on a type that declares none of its name.
AttributeDef end_attribute(const TypeDef& relationship, int end);

/// Rewrites a definition as it is saved: value counts follow from cardinality and optionality, and
/// of attributes or enum values that differ only in case, the last stays.
void normalize(TypeDef& def);

}  // namespace metagraph::types
