#include "metagraph/traversal/excerpt.h"

#include "metagraph/traversal/digraph.h"

namespace metagraph::traversal {

std::pmr::vector<Excerpted> excerpt_of(const Walk& walk, const ExcerptLimits& limits,
                                       Arena& arena) {
  std::pmr::vector<Digraph::Pair> pairs(&arena);
  for (const Arc& arc : walk.arcs) pairs.emplace_back(arc.from, arc.to);
  const Digraph arcs(walk.entities.size(), pairs, arena);
  const auto header = [&](Number entity) -> const Header& { return *walk.entities[entity].header; };

  std::pmr::vector<Number> chosen(1, Number{0}, &arena);
  std::pmr::vector<bool> is_chosen(walk.entities.size(), false, &arena);
  is_chosen[0] = true;
  std::pmr::vector<Number> candidates(&arena);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const auto room = std::min<std::size_t>(limits.max_fanout, limits.max_entities - chosen.size());
    if (room == 0) break;
    candidates.clear();
    for (const Number next : arcs.successors(chosen[i])) {
      if (!is_chosen[next]) candidates.push_back(next);
    }
    interruptible_sort(candidates, [&](Number a, Number b) {
      return std::tie(header(a).qualified_name, header(a).guid) <
             std::tie(header(b).qualified_name, header(b).guid);
    });
    for (const Number next : std::span(candidates).first(std::min(room, candidates.size()))) {
      chosen.push_back(next);
      is_chosen[next] = true;
    }
  }

  std::pmr::vector<Excerpted> excerpt(&arena);
  for (const Number entity : chosen) {
    checkpoint();
    Excerpted& each =
        excerpt.emplace_back(Excerpted{&walk.entities[entity], std::pmr::vector<Guid>(&arena)});
    for (const Number next : arcs.successors(entity)) {
      if (is_chosen[next]) {
        each.next.push_back(header(next).guid);
      } else {
        ++each.left_out;
      }
    }
  }
  return excerpt;
}

}  // namespace metagraph::traversal
