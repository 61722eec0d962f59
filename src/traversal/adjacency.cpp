#include "metagraph/traversal/adjacency.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/records.h"

namespace metagraph::traversal {

using graph::VertexId;

std::optional<graph::EdgeQuery> lineage_query(const types::Registry& types, Flow flow, Role role) {
  const bool inputs = (flow == Flow::Downstream) == (role == Role::Dataset);
  const graph::Symbol label =
      types.symbols().find(inputs ? catalog::kInputsLabel : catalog::kOutputsLabel);
  if (label == graph::Symbol::None) return std::nullopt;
  return graph::EdgeQuery{
      .label = label,
      .direction = role == Role::Process ? graph::Direction::Out : graph::Direction::In};
}

void StoredAdjacency::expand(std::span<const VertexId> frontier, Flow flow, Role role,
                             std::pmr::vector<Hop>& hops) {
  hops.clear();
  std::optional<graph::EdgeQuery> query = lineage_query(session_.types(), flow, role);
  if (!query || frontier.empty()) return;

  Arena level;  // So that a deep walk does not keep the cells of every level.
  const std::size_t per_vertex = with_deleted_edges_ ? 2 : 1;
  std::pmr::vector<graph::EdgeQuery> queries(frontier.size() * per_vertex, *query, &level);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    checkpoint();
    queries[i].vertex = frontier[i / per_vertex];
    queries[i].deleted = i % per_vertex == 1;
  }
  const auto ends = graph::Reader(session_.store(), level).edge_ends(queries);
  for (std::size_t i = 0; i < ends.size(); ++i) {
    for (const graph::EdgeEnd& end : ends[i]) {
      checkpoint();
      hops.push_back({static_cast<std::uint32_t>(i / per_vertex), end.far});
    }
  }
}

std::span<const graph::Record> StoredAdjacency::records(std::span<const VertexId> ids) {
  return graph::Reader(session_.store(), arena_).records(ids);
}

void ActiveAdjacency::expand(std::span<const VertexId> frontier, Flow flow, Role role,
                             std::pmr::vector<Hop>& hops) {
  all_.expand(frontier, flow, role, hops);
  far_ends_.clear();
  for (const Hop& hop : hops) far_ends_.push_back(hop.far);
  const std::span<const graph::Record> far = all_.records(far_ends_);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < hops.size(); ++i) {
    checkpoint();
    if (!far[i].deleted) hops[kept++] = hops[i];
  }
  hops.resize(kept);
}

}  // namespace metagraph::traversal
