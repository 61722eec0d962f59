// Relationships as things of their own, rather than as attributes of their ends.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "metagraph/base/json.h"
#include "metagraph/catalog/document.h"
#include "metagraph/catalog/mutations.h"
#include "metagraph/catalog/session.h"
#include "metagraph/types/object_id.h"

namespace metagraph::catalog {

/// Everything points into the caller's JSON, and anything may be absent from an update.
struct RelationshipInput {
  std::string_view type_name;
  std::optional<Guid> guid;
  std::array<std::optional<types::ObjectId>, 2> ends;
  json::Value attributes;
  std::optional<graph::Propagation> propagation;  ///< From `ends[0]` to `ends[1]`.
  std::int64_t version = 0;
  /// For an update that leaves the propagation as it is.
  std::optional<std::vector<TagInput>> blocked;
};

/// An edge with the records of its source and target.
struct Relationship {
  graph::Edge edge;
  graph::Record from;
  graph::Record to;
};

/// The ends may come in either order. Throws Code::RelationshipExists if they are so related
/// already, or if an end that holds a single entity is taken.
Relationship create_relationship(Session& session, const RelationshipInput& input,
                                 Omissions& omissions, Arena& arena);

/// Changes the attributes and the propagation of the relationship with the input's guid.
Relationship update_relationship(Session& session, const RelationshipInput& input,
                                 Omissions& omissions, Arena& arena);

/// No entity is deleted with it.
Relationship delete_relationship(Session& session, const Guid& guid, Arena& arena);

/// Active or deleted. Throws Code::RelationshipNotFound.
Relationship read_relationship(Session& session, const Guid& guid, Arena& arena);

}  // namespace metagraph::catalog
