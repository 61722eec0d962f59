#include "metagraph/catalog/edge_cursor.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::catalog {
namespace {

// Most vertices have fewer, and so take one read.
constexpr std::size_t kLeastEdgesPerVertex = 16;

}  // namespace

bool EdgeCursor::allows_lane(const graph::EdgeEnd& end) const {
  return end.direction == filter_.direction &&
         (!filter_.labels || filter_.labels->contains(end.label));
}

// The first column after this one that could hold a wanted edge.
std::string EdgeCursor::column_after(Bytes column, Arena& arena) const {
  const graph::EdgeEnd end = graph::decode_edge_column(column);
  graph::EdgeQuery lane{{}, end.label, end.direction, end.deleted};
  if (allows_lane(end)) {
    if (!filter_.far_ends || filter_.far_ends->contains(end.far)) return cat(column, '\0');
    if (const auto far = filter_.far_ends->upper_bound(end.far); far != filter_.far_ends->end()) {
      lane.far = *far;
      return std::string(graph::edge_query(lane, arena).start);
    }
  }
  return std::string(graph::edge_query(lane, arena).end);
}

std::vector<graph::Edge> EdgeCursor::next(kcv::Store& store, std::size_t size, Arena& arena) {
  if (done()) return {};
  const auto taken = pending_.begin() + std::min<std::ptrdiff_t>(std::ssize(pending_), size);
  const std::vector<Position> positions(pending_.begin(), taken);
  pending_.erase(pending_.begin(), taken);

  // A vertex's deleted edges lie right behind its active ones.
  const Bytes first = graph::edge_query({}, arena).start;
  const Bytes end = graph::edge_query({.deleted = filter_.with_deleted}, arena).end;
  const auto limit =
      static_cast<std::uint32_t>(std::max(size / positions.size(), kLeastEdgesPerVertex));
  std::vector<kcv::SliceQuery> queries;
  for (const auto& [vertex, column] : positions) {
    queries.push_back({vertex.bytes(), std::max<Bytes>(column, first), end, limit});
  }
  const std::vector<kcv::Slice> slices = store.read(kcv::StoreId::Edges, queries, arena);

  std::vector<graph::Edge> edges;
  std::vector<Position> unfinished;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    checkpoint();
    for (const kcv::Cell& cell : slices[i]) {
      const graph::EdgeEnd each = graph::decode_edge_column(cell.column);
      if (allows_lane(each) && (!filter_.far_ends || filter_.far_ends->contains(each.far))) {
        edges.push_back(graph::decode_edge(positions[i].vertex, cell));
      }
    }
    if (slices[i].size() == limit) {
      unfinished.push_back({positions[i].vertex, column_after(slices[i].back().column, arena)});
    }
  }
  pending_.insert(pending_.begin(), unfinished.begin(), unfinished.end());
  return edges;
}

}  // namespace metagraph::catalog
