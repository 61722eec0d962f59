// The edges behind an entity's reference attributes.
#pragma once

#include <vector>

#include "metagraph/graph/cells.h"
#include "metagraph/graph/elements.h"
#include "metagraph/types/type.h"

namespace metagraph::catalog {

/// One label, in one direction, that an attribute shows.
struct Lane {
  const types::Link* link = nullptr;
  graph::Direction direction = graph::Direction::Out;

  graph::EdgeQuery query(const graph::VertexId& holder, bool deleted = false) const {
    return {holder, link->label, direction, deleted};
  }
};

/// Each label and direction once.
std::vector<Lane> lanes_of(const types::Attribute& attribute);

/// A symmetric attribute meets an edge from an entity to itself twice; this is the second time.
inline bool is_mirror(const graph::Edge& edge, const Lane& lane) {
  return edge.from == edge.to && lane.direction != lane.link->direction;
}

/// An edge as the holder of an attribute sees it.
struct LinkedEdge {
  const graph::Edge* edge = nullptr;
  Lane lane;

  const graph::VertexId& far() const { return edge->far(lane.direction); }
};

/// The order of an array: as its holder last sent it, then the others from oldest to newest.
bool listed_before(const LinkedEdge& a, const LinkedEdge& b);

/// A single reference shows its active edge, or else the one that was deleted last.
bool is_less_current(const LinkedEdge& a, const LinkedEdge& b);

inline bool is_single(const types::Attribute& attribute) {
  return attribute.type->kind == types::Kind::Reference;
}

/// The attribute of `far_type` that shows the link's edges too; nullptr if there is none.
const types::Attribute* far_attribute(const types::Link& link, const types::Type& far_type);

/// The attribute of `far_type` that must be given an opposite edge of its own, because of an
/// inverseRef constraint; nullptr if there is none.
const types::Attribute* inverse_attribute(const types::Attribute& attribute,
                                          const types::Link& link, const types::Type& far_type);

/// Whether deleting an entity deletes its outgoing edges with this label. Those of relationships
/// that it does not declare as attributes stay, so a deleted table is still in its database.
bool dies_with_source(const types::Type& source_type, graph::Symbol label);

/// The same flow of tags, seen from the other end.
graph::Propagation reversed(graph::Propagation propagation);

/// How tags flow along a new edge of this link, from the edge's source to its target.
graph::Propagation default_propagation(const types::Link& link);

}  // namespace metagraph::catalog
