// The lineage between two entities.
#pragma once

#include <span>

#include "metagraph/traversal/walk.h"

namespace metagraph::traversal {

/// A route runs downstream over active edges, from the source to the target, and meets neither
/// on its way. It may go round a cycle elsewhere. There is none from an entity to itself.
struct Routes {
  static constexpr Number kSource = 0;

  std::span<const Reached> entities;  ///< All that lies downstream of the source, and the source.
  Number target = 0;
  /// The edges that lie on a route, in order of their ends, so nearest to the source first.
  std::span<const Arc> arcs;
};

/// The source and the target come from read_starts().
Routes read_routes(catalog::Session& session, Adjacency& adjacency, const graph::Record& source,
                   const graph::Record& target, Arena& arena);

}  // namespace metagraph::traversal
