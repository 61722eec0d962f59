// What a search can filter on, sort by or select: attributes, and Atlas's system attributes.
#pragma once

#include <optional>
#include <string>

#include "metagraph/catalog/directory.h"
#include "metagraph/catalog/marks.h"

namespace metagraph::search {

/// How much must be read of an entity. Each costs more than the one before, and includes it.
enum class Depth : std::uint8_t {
  Listing,  ///< Its type and state.
  Row,      ///< Its row of the directory.
  Record,
  Marks,  ///< Its tags and terms.
};

class Mention;

/// An entity as far as it has been read, one of its tags, or a relationship.
struct Subject {
  graph::VertexId vertex;
  const types::Type* type = nullptr;           ///< Of the entity, the tag or the relationship.
  const catalog::DirectoryRow* row = nullptr;  ///< Not needed once there is a record.
  const graph::Record* record = nullptr;
  const catalog::Marks* marks = nullptr;
  const graph::Tagging* tagging = nullptr;
  const graph::Edge* edge = nullptr;
  /// For an entity of which only the vertex is known: a term that its own texts lack.
  const Mention* missed_by = nullptr;
  /// If set, it holds a copy of such a tag, which may spare reading its marks.
  graph::Symbol copied_tag = graph::Symbol::None;

  static Subject of(const graph::Record& record, const types::Registry& types) {
    return {record.id, &types.at(record.type), nullptr, &record};
  }

  /// These need a type. A tag or a relationship is always read in full.
  Depth depth() const {
    if (record != nullptr) return marks != nullptr ? Depth::Marks : Depth::Record;
    if (row != nullptr) return row->words.empty() ? Depth::Listing : Depth::Row;
    return Depth::Marks;
  }
  bool is_deleted() const { return record != nullptr ? record->deleted : row->deleted; }
  std::optional<std::string_view> name() const;
  std::optional<std::string_view> qualified_name() const;
};

struct Field {
  enum class Source : std::uint8_t {
    Attribute,
    BusinessAttribute,
    Guid,
    TypeName,
    State,
    CreatedAt,
    UpdatedAt,
    CreatedBy,
    UpdatedBy,
    IsIncomplete,
    Labels,
    CustomAttributes,
    TagNames,
    PropagatedTagNames,
    TagText,
    FormerGuids,
    PendingTasks,
  };

  Source source = Source::Attribute;
  std::string name;
  const types::DataType* type = nullptr;
  const types::Attribute* attribute = nullptr;  ///< None for a system attribute.
  Depth depth = Depth::Record;                  ///< What value_of() needs of an entity.

  /// Whether it is stored as edges, and so has no value.
  bool is_link() const { return attribute != nullptr && !attribute->links.empty(); }
  /// Whether it holds one primitive or enum value.
  bool is_scalar() const { return type->kind <= types::Kind::Enum; }
  bool is_unique() const { return source == Source::Attribute && attribute->def->is_unique; }
  /// Whether it is an attribute that holds an array.
  bool has_members() const { return attribute != nullptr && type->kind == types::Kind::Array; }
  /// What a comparison sees: the type of an array's members, and strings in a map.
  const types::DataType& member_type() const;
  bool has_text() const {
    return member_type().kind == types::Kind::String || member_type().kind == types::Kind::Enum;
  }
};

/// An attribute of `owner`, a system attribute such as "__state", or for entities a business
/// attribute as "metadata.attribute". No `owner` stands for every entity type.
std::optional<Field> field_named(const types::Registry& types, const types::Type* owner,
                                 std::string_view name);

/// The same, but throws Code::UnknownAttribute with the nearest name as a hint.
Field require_field(const types::Registry& types, const types::Type* owner, std::string_view name);

/// As graph/values.h encodes it, so empty if it is not set. It may point into `scratch`.
Bytes value_of(const Field& field, const Subject& subject, const types::Registry& types,
               std::string& scratch);

}  // namespace metagraph::search
