// Reads the edges of vertices a part at a time, so that no hub has to be read whole.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/graph/cells.h"

namespace metagraph::catalog {

/// An absent set allows everything.
struct EdgeFilter {
  graph::Direction direction = graph::Direction::Out;
  bool with_deleted = true;
  std::optional<std::set<graph::Symbol>> labels;
  std::optional<std::set<graph::VertexId>> far_ends;
};

/// It seeks past the edges that the filter refuses, so many of those cost no more than a few.
class EdgeCursor {
 public:
  explicit EdgeCursor(EdgeFilter filter = {}) : filter_(std::move(filter)) {}

  graph::Direction direction() const { return filter_.direction; }

  /// Adds a vertex whose edges are to be read.
  void add(const graph::VertexId& vertex) { pending_.push_back({vertex, {}}); }
  bool done() const { return pending_.empty(); }

  /// Reads the store once, for about `size` edges. It may find none before it is done.
  std::vector<graph::Edge> next(kcv::Store& store, std::size_t size, Arena& arena);

 private:
  struct Position {
    graph::VertexId vertex;
    std::string column;  // Empty at first.
  };

  bool allows_lane(const graph::EdgeEnd& end) const;
  std::string column_after(Bytes column, Arena& arena) const;

  EdgeFilter filter_;
  std::deque<Position> pending_;
};

}  // namespace metagraph::catalog
