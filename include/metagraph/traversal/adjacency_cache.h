// Keeps a tenant's Adjacency from call to call, and true to each call's snapshot.
//
// Every write names the vertices that it touched in a change, which becomes visible together with
// its cells. So what a snapshot shows follows from the changes that it sees: the numbered ones up
// to some mark, and some pending ones. The cache remembers which those were for its last user.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "metagraph/graph/numbering.h"
#include "metagraph/traversal/adjacency.h"

namespace metagraph::traversal {

/// For one tenant under one version of its types. It must not be shown positions that may yet be
/// rolled back.
class AdjacencyCache {
 public:
  /// With more pending changes than this, listing them would cost a small walk more than it saves.
  static constexpr std::size_t kLongestBacklog = 300;

  /// An adjacency that knows only what `store` shows, and follows no deleted edges. It is valid
  /// until the next call. nullptr if the backlog is too long. An exception from the store does no
  /// harm.
  Adjacency* as_shown_by(kcv::Store& store);

  Arena& memory() { return adjacency_->memory(); }

 private:
  using Changes = std::vector<graph::Summary>;

  std::optional<Changes> news(kcv::Store& store, const graph::Bounds& bounds,
                              const Changes& pending) const;
  bool forget_touched(kcv::Store& store, const Changes& changes);

  std::unique_ptr<Adjacency> adjacency_ = std::make_unique<Adjacency>();
  graph::Mark last_;
  Changes pending_;  // In order of their ids.
};

}  // namespace metagraph::traversal
