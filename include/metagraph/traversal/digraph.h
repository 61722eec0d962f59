// A directed graph over numbered nodes, for work on what a walk has read.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "metagraph/base/interrupt.h"
#include "metagraph/graph/vertex_numbers.h"

namespace metagraph::traversal {

using graph::Number;

class Digraph {
 public:
  using Pair = std::pair<Number, Number>;

  /// `pairs` are (from, to), in any order. Repeats count once.
  Digraph(std::size_t node_count, std::span<const Pair> pairs, Arena& arena);

  std::size_t size() const { return first_.size() - 1; }
  /// In rising order.
  std::span<const Number> successors(Number node) const {
    return std::span(targets_).subspan(first_[node], first_[node + 1] - first_[node]);
  }

  Digraph reversed(Arena& arena) const;
  /// By node, whether it is `start` or can be reached from there.
  std::pmr::vector<bool> reachable_from(Number start, Arena& arena) const;

 private:
  std::pmr::vector<std::size_t> first_;
  std::pmr::vector<Number> targets_;
};

/// std::sort that can be interrupted.
template <typename Range, typename Less = std::less<>>
void interruptible_sort(Range&& range, Less less = {}) {
  std::sort(range.begin(), range.end(), [&](const auto& a, const auto& b) {
    checkpoint();
    return less(a, b);
  });
}

}  // namespace metagraph::traversal
