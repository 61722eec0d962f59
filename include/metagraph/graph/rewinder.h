// Takes some cells of the edgestore back through their history, one change at a time.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "metagraph/graph/change_log.h"

namespace metagraph::graph {

/// What one change did to the cells that are followed.
struct Step {
  /// None if the log does not have it. Then the trail of its cells ends, and `before` is empty.
  std::optional<LoggedChange> change;
  std::vector<Version> before;
  std::vector<Version> after;
};

/// A change is at hand until it is undone or kept. Those of one cell come from newest to oldest.
class Rewinder {
 public:
  /// Follows every cell that the queries cover now or ever did. Their limits are ignored.
  Rewinder(kcv::Store& store, std::span<const kcv::SliceQuery> queries, Arena& arena);

  bool done() const { return waiting_.empty(); }
  /// The greatest id among the changes that last wrote or erased a followed cell.
  kcv::ChangeId change_at_hand() const { return waiting_.begin()->first; }
  /// All of those changes.
  std::vector<kcv::ChangeId> known_changes() const;

  /// Goes on with what the change overwrote. Step::change lives in `scratch`.
  Step undo(Arena& scratch);
  /// Follows no further the cells that it wrote, which are returned, or erased.
  std::vector<Version> keep();

 private:
  // A cell that the change erased has no content.
  using Cells = std::pmr::map<kcv::Address, std::optional<kcv::Cell>>;

  kcv::Store& store_;
  Arena& arena_;
  std::pmr::map<kcv::ChangeId, Cells, std::greater<>> waiting_{&arena_};
};

}  // namespace metagraph::graph
