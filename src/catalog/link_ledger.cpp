#include "metagraph/catalog/link_ledger.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"

namespace metagraph::catalog {

using graph::Direction;
using graph::Edge;
using graph::Record;
using graph::VertexId;

const Edge& LinkLedger::add(const Edge& edge) {
  return *added_.emplace_back(&editor_.graph().add_edge(edge));
}

void LinkLedger::set_deleted(const Edge& edge, bool deleted) {
  Edge changed = edge;
  changed.deleted = deleted;
  editor_.graph().update_edge(edge, changed);
}

void LinkLedger::drop(const Edge& edge) {
  if (dropped_.insert(&edge).second) dropped_by_ends_.emplace(std::pair(edge.from, edge.to), &edge);
  ever_dropped_.insert(&edge);
  set_deleted(edge, true);
}

std::optional<LinkedEdge> LinkLedger::take_back(const Record& holder, std::span<const Lane> lanes,
                                                const Record& far, Bytes slot) {
  for (const Lane& lane : lanes) {
    const bool outgoing = lane.direction == Direction::Out;
    const auto [first, last] = dropped_by_ends_.equal_range(
        outgoing ? std::pair(holder.id, far.id) : std::pair(far.id, holder.id));
    for (auto each = first; each != last; ++each) {
      const Edge* edge = each->second;
      if (edge->label != lane.link->label || edge->slot != slot) continue;
      dropped_by_ends_.erase(each);
      dropped_.erase(edge);
      set_deleted(*edge, false);
      return {{edge, lane}};
    }
  }
  return std::nullopt;
}

void LinkLedger::finish() {
  for (const auto& [ends, edge] : dropped_by_ends_) {
    checkpoint();
    editor_.delete_edge(*edge);
  }
  // One that came and went within the plan leaves no trace.
  for (const Edge* edge : added_) {
    if (dropped_.contains(edge)) editor_.graph().remove_edge(*edge);
  }
  std::unordered_set<const Edge*> came;
  if (!ever_dropped_.empty()) came.insert(added_.begin(), added_.end());
  for (const auto& [far, edge] : touched_) {
    const bool undone =
        ever_dropped_.contains(edge) && came.contains(edge) == dropped_.contains(edge);
    if (!undone) neighbours_.push_back(far);
  }
}

bool LinkLedger::is_adopted(const VertexId& child) const {
  const auto [first, last] = adoptions_.equal_range(child);
  return std::any_of(first, last,
                     [&](const auto& each) { return !dropped_.contains(each.second); });
}

}  // namespace metagraph::catalog
