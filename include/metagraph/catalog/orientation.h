// Which way a relationship points, whichever way its edge is stored.
#pragma once

#include "metagraph/graph/elements.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

/// nullptr for a plain reference.
inline const types::Type* relationship_of(const types::Registry& types, const graph::Edge& edge) {
  return edge.relationship == graph::Symbol::None ? nullptr : &types.at(edge.relationship);
}

/// Turns the direction in which an entity stores an edge into the one that users see: Out at end 1
/// of the relationship type and In at end 2. A plain reference (nullptr) points at its target.
inline graph::Direction oriented(const types::Type* relationship, graph::Symbol label,
                                 graph::Direction stored) {
  if (relationship == nullptr) return stored;
  const types::Link& link =
      relationship->end_links[relationship->end_links[0].label == label ? 0 : 1];
  return (link.end == 0) == (link.direction == stored) ? graph::Direction::Out
                                                       : graph::Direction::In;
}

}  // namespace metagraph::catalog
