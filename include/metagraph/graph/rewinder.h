// Takes some cells of the edgestore back through their history, one change at a time.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "metagraph/graph/change_log.h"

namespace metagraph::graph {

/// What one change did to the cells that are followed.
struct Step {
  /// None if it was a raw write or the log does not have it. Then the trail of its cells ends, and
  /// `before` is empty.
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

  /// Goes on with what the change overwrote. The step lives in `scratch` and the first arena.
  Step undo(Arena& scratch);
  /// Follows no further the cells that it wrote, which are returned, or erased.
  std::vector<Version> keep(Arena& arena);

 private:
  // A cell that the change erased has no value. Values are on the heap, so that a long history
  // takes no more memory than a short one.
  using Cells = std::map<kcv::Address, std::optional<std::string>>;

  kcv::Store& store_;
  std::map<kcv::ChangeId, Cells, std::greater<>> waiting_;
};

}  // namespace metagraph::graph
