#include "metagraph/traversal/digraph.h"

#include <numeric>

namespace metagraph::traversal {

Digraph::Digraph(std::size_t node_count, std::span<const Pair> pairs, Arena& arena)
    : first_(node_count + 1, 0, &arena), targets_(&arena) {
  Arena scratch;
  std::pmr::vector<Pair> sorted(pairs.begin(), pairs.end(), &scratch);
  interruptible_sort(sorted);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  targets_.reserve(sorted.size());
  for (const auto& [from, to] : sorted) {
    checkpoint();
    ++first_[from + 1];
    targets_.push_back(to);
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
}

Digraph Digraph::reversed(Arena& arena) const {
  Arena scratch;
  std::pmr::vector<Pair> pairs(&scratch);
  pairs.reserve(targets_.size());
  for (Number from = 0; from < size(); ++from) {
    checkpoint();
    for (const Number to : successors(from)) pairs.emplace_back(to, from);
  }
  return {size(), pairs, arena};
}

std::pmr::vector<bool> Digraph::reachable_from(Number start, Arena& arena) const {
  std::pmr::vector<bool> reached(size(), false, &arena);
  std::pmr::vector<Number> waiting(1, start, &arena);
  reached[start] = true;
  while (!waiting.empty()) {
    checkpoint();
    const Number node = waiting.back();
    waiting.pop_back();
    for (const Number next : successors(node)) {
      if (!reached[next]) waiting.push_back(next);
      reached[next] = true;
    }
  }
  return reached;
}

}  // namespace metagraph::traversal
