#include "metagraph/traversal/routes.h"

#include <algorithm>
#include <tuple>

#include "metagraph/traversal/digraph.h"

namespace metagraph::traversal {

Routes read_routes(catalog::Session& session, Adjacency& adjacency, const graph::Record& source,
                   const graph::Record& target, Arena& arena) {
  Walk& walk =
      arena.make<Walk>(walk_lineage(session, adjacency, {&source, 1}, {.with_arcs = true}, arena));
  const auto found = std::ranges::find_if(
      walk.entities, [&](const Reached& entity) { return entity.header->id == target.id; });
  if (found == walk.entities.end()) return {walk.entities};
  const auto last = static_cast<Number>(found - walk.entities.begin());

  std::erase_if(walk.arcs,
                [&](const Arc& arc) { return arc.to == Routes::kSource || arc.from == last; });
  Arena scratch;
  std::pmr::vector<Digraph::Pair> pairs(&scratch);
  pairs.reserve(walk.arcs.size());
  for (const Arc& arc : walk.arcs) pairs.emplace_back(arc.from, arc.to);
  const Digraph forward(walk.entities.size(), pairs, scratch);
  const auto after_source = forward.reachable_from(Routes::kSource, scratch);
  const auto before_target = forward.reversed(scratch).reachable_from(last, scratch);
  std::erase_if(walk.arcs,
                [&](const Arc& arc) { return !after_source[arc.from] || !before_target[arc.to]; });
  interruptible_sort(walk.arcs, [](const Arc& a, const Arc& b) {
    return std::tie(a.from, a.to, a.role) < std::tie(b.from, b.to, b.role);
  });
  return {walk.entities, last, walk.arcs};
}

}  // namespace metagraph::traversal
