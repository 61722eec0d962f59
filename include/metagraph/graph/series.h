// The changes of one call that wrote in several batches.
#pragma once

#include <optional>
#include <vector>

#include "metagraph/kcv/store.h"

namespace metagraph::graph {

/// Ties changes together in the log. A series of one change costs nothing.
class Series {
 public:
  /// After each change of the call, in its transaction. None stands for a plan that wrote nothing.
  void add(kcv::Store& store, std::optional<kcv::ChangeId> id);

  std::optional<kcv::ChangeId> first() const { return first_; }

 private:
  std::optional<kcv::ChangeId> first_;
};

/// The changes of the call that made `id`, oldest first. If retention has dropped the first, that
/// is all that is listed.
std::vector<kcv::ChangeId> series_of(kcv::Store& store, kcv::ChangeId id);

}  // namespace metagraph::graph
