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

/// An entity as far as it has been read, one of its tags, or a relationship.
struct Subject {
  graph::VertexId vertex;
  const types::Type* type = nullptr;           ///< Of the entity, the tag or the relationship.
  const catalog::DirectoryRow* row = nullptr;  ///< Not needed once there is a record.
  const graph::Record* record = nullptr;
  const catalog::Marks* marks = nullptr;
  const graph::Tagging* tagging = nullptr;
  const graph::Edge* edge = nullptr;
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
