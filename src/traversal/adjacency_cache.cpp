#include "metagraph/traversal/adjacency_cache.h"

#include <algorithm>

namespace metagraph::traversal {
namespace {

using graph::Mark;
using graph::Summary;

// Rough costs, in events read from the log.
constexpr std::int64_t kCostOfChange = 100;
constexpr std::int64_t kCostOfNode = 30;

}  // namespace

Adjacency* AdjacencyCache::as_shown_by(kcv::Store& store) {
  Changes pending;
  graph::scan_pending(store, [&](const Summary& change) {
    pending.push_back(change);
    return pending.size() <= kLongestBacklog;
  });
  if (pending.size() > kLongestBacklog) return nullptr;

  const graph::Bounds bounds = graph::read_bounds(store);
  if (adjacency_->node_count() > 0) {
    const std::optional<Changes> changes = news(store, bounds, pending);
    if (!changes || !forget_touched(store, *changes)) adjacency_ = std::make_unique<Adjacency>();
  }
  last_ = bounds.last;
  pending_ = std::move(pending);
  return adjacency_.get();
}

// The changes that the last user did not see. None if that user saw any that are not there now,
// if the log no longer tells, or if reading them would cost more than reading the nodes again.
std::optional<AdjacencyCache::Changes> AdjacencyCache::news(kcv::Store& store,
                                                            const graph::Bounds& bounds,
                                                            const Changes& pending) const {
  Changes unseen;
  std::size_t seen_again = 0;
  std::int64_t allowance = kCostOfNode * static_cast<std::int64_t>(adjacency_->node_count());
  const auto note = [&](const Summary& change) {
    const auto seen = std::ranges::lower_bound(pending_, change.id, {}, &Summary::id);
    if (seen != pending_.end() && seen->id == change.id && seen->began == change.began) {
      ++seen_again;
    } else {
      unseen.push_back(change);
      allowance -= kCostOfChange + change.events;
    }
    return allowance >= 0;
  };

  // A mark has the time of its batch, so a log with another past does not have it.
  bool has_met_last = last_ == bounds.last || last_ == bounds.dropped;
  if (last_ != bounds.last) {
    const graph::Position after = has_met_last ? last_.position : last_.position - 1;
    graph::scan_numbered(store, after, [&](const Summary& change, const Mark& mark) {
      if (has_met_last) return note(change);
      has_met_last = mark == last_;
      return has_met_last;
    });
  }
  if (!has_met_last || allowance < 0 || !std::ranges::all_of(pending, note) ||
      seen_again != pending_.size()) {
    return std::nullopt;
  }
  return unseen;
}

// Returns false if one of them does not say what it touched.
bool AdjacencyCache::forget_touched(kcv::Store& store, const Changes& changes) {
  for (const Summary& summary : changes) {
    Arena arena;
    const auto change = graph::find_change(store, summary.id, graph::ChangeParts::Events, arena);
    if (!change) return false;
    for (const graph::Event& event : change->events) {
      if (!event.is_about_entity()) return false;
      if (!event.is_about_tag()) adjacency_->forget(event.vertex);
    }
  }
  return true;
}

}  // namespace metagraph::traversal
