// What stands in the way of bringing back a deleted entity or edge.
#pragma once

#include <span>
#include <vector>

#include "metagraph/catalog/editor.h"

namespace metagraph::catalog {

/// The attribute through which an entity of `type` sees such edges, and its link. Both are nullptr
/// if it does not see them.
struct EdgeView {
  const types::Attribute* attribute = nullptr;
  const types::Link* link = nullptr;
};
EdgeView view_of(const types::Type& type, graph::Symbol label, graph::Direction direction);

/// The keys that the record has in the unique index when it is active.
std::vector<Bytes> unique_keys_of(Editor& editor, const graph::Record& record);

/// The other entities that hold any of those keys.
std::vector<graph::VertexId> namesakes_of(Editor& editor, const graph::Record& record);

/// Fetches in one batch what rival_of() needs. The records of the ends must be there.
void load_rivals(Editor& editor, std::span<const graph::Edge* const> edges);

/// The active edge that rules out making `edge` active: one like it, or one that fills an end which
/// takes a single entity. nullptr if there is none, and then the plan locks such ends.
const graph::Edge* rival_of(Editor& editor, const graph::Edge& edge);

}  // namespace metagraph::catalog
