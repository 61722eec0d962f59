// Resolved types: definitions with every name looked up and everything inherited filled in.
// They are immutable, and all their pointers are into the Registry that holds them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "metagraph/graph/elements.h"
#include "metagraph/graph/symbols.h"
#include "metagraph/types/definition.h"

namespace metagraph::types {

struct Type;

/// The kinds up to Date are primitive.
enum class Kind : std::uint8_t {
  Boolean,
  Byte,
  Short,
  Int,
  Long,
  Float,
  Double,
  BigInteger,
  BigDecimal,
  String,
  Date,
  Enum,
  Struct,
  Reference,
  Array,
  Map
};

/// What an attribute holds.
struct DataType {
  Kind kind = Kind::String;
  std::string name;                   ///< Such as "array<hive_column>".
  const Type* named = nullptr;        ///< The enum, struct or entity type; none for "objectid".
  const DataType* key = nullptr;      ///< Of a map.
  const DataType* element = nullptr;  ///< Of an array, or a map's value.
  bool holds_references = false;      ///< At any depth, inside structs too.

  bool is_primitive() const { return kind <= Kind::Date; }
};

/// One way in which an entity's attribute is stored as edges.
struct Link {
  const Type* relationship = nullptr;  ///< None for a reference that no relationship type covers.
  int end = 0;                         ///< Which of its ends this attribute is: 0 or 1.
  graph::Symbol label = graph::Symbol::None;
  graph::Direction direction = graph::Direction::Out;  ///< As the attribute's holder sees it.
  bool symmetric = false;        ///< Both ends are this attribute, so it is read both ways.
  const Type* target = nullptr;  ///< The other end's type; none for "objectid".
  bool owned = false;            ///< The target lives and dies with the holder.
  bool legacy = false;
  /// The target's attribute that shows the same edges. Empty if there is no relationship type,
  /// or if each end writes an edge of its own.
  std::string_view far_attribute;
};

struct Attribute {
  /// From attributeDefs, or else made up from a relationship end (the first, by the name of its
  /// relationship type, if several have this name).
  const AttributeDef* def = nullptr;
  const DataType* type = nullptr;
  const Type* declarer = nullptr;
  graph::Symbol symbol = graph::Symbol::None;  ///< Of its name.
  bool declared = false;                       ///< It comes from attributeDefs.
  bool soft_reference = false;
  /// A partial update adds to the array or map instead of replacing it.
  bool appends_on_partial_update = false;
  /// A relationship attribute that only ever gains elements.
  bool always_appends = false;
  /// Not empty exactly if the value is stored as edges: an entity type's attribute that is a
  /// reference, or an array or map of references, and not a soft one. There is one link per
  /// relationship type with an end of this name, in order of their names, or else one plain link.
  std::vector<Link> links;

  const std::string& name() const { return def->name; }
  bool is_relationship() const { return !links.empty() && links.front().relationship != nullptr; }
};

/// A string attribute that is computed from others. `parts` alternates literal text and
/// attribute names, starting and ending with text.
struct Template {
  const Attribute* attribute = nullptr;
  std::vector<std::string> parts;
};

struct Type {
  TypeDef def;
  graph::Symbol symbol = graph::Symbol::None;  ///< Of its name.
  /// At any distance, itself excluded. Ancestors come nearest first, descendants by name.
  std::vector<const Type*> ancestors;
  std::vector<const Type*> descendants;
  /// Own, inherited and relationship attributes, in order of their symbols.
  std::vector<Attribute> attributes;
  std::unordered_map<std::string_view, const Attribute*> attributes_by_name;

  // Entity types.
  bool internal = false;    ///< It descends from __internal.
  bool is_dataset = false;  ///< It is DataSet or descends from it.
  bool is_process = false;  ///< Likewise for Process, unless it is a dataset too.
  std::vector<const Attribute*> unique_attributes;  ///< Those stored in the record.
  /// The unique attributes, and name, description, owner and createTime if it has them.
  std::vector<const Attribute*> header_attributes;
  /// Those that the type's own option schemaAttributes lists.
  std::vector<const Attribute*> schema_attributes;
  /// Those it has of its displayTextAttribute, name, displayName and qualifiedName, in that order.
  std::vector<const Attribute*> display_attributes;
  /// Attributes of business metadata types (their declarers) that apply to it.
  std::vector<const Attribute*> business_attributes;
  /// In an order in which each needs only earlier ones.
  std::vector<Template> templates;

  // Classifications: the entity types it may be put on, subtypes included. Empty means all.
  std::vector<const Type*> allowed_entity_types;

  // Relationship types: how each end stores it.
  std::array<Link, 2> end_links;

  const std::string& name() const { return def.name; }
  bool is_a(const Type& other) const;
  /// Itself and its descendants, in order of their names, which is that of their addresses.
  std::vector<const Type*> family() const;
  /// nullptr if it has no such attribute.
  const Attribute* attribute(std::string_view name) const;
};

}  // namespace metagraph::types
