// A writer's hold on its tenant's fence, and its way out of being overtaken for ever.
//
// The server lets one linker after another pass a delete that waits for their shared neighbour,
// and a slow plan can be spoilt by every faster one. Such a writer lets go of everything and tries
// for the exclusive fence. That stalls all other writers, and what is in its way may be a
// transaction that stays open for hours, so each try is short and each wait between them longer.
#pragma once

#include <optional>

#include "metagraph/pg/transaction.h"

namespace metagraph::pg {

class WritersFence {
 public:
  /// The current resource owner must just have locked `fence` in ROW SHARE mode.
  explicit WritersFence(Oid fence) : fence_(fence) {}

  /// How long to wait for a lock that may starve. None means as long as it takes.
  std::optional<Milliseconds> patience() const;

  /// For a writer that holds no row lock. Afterwards it holds the fence in one mode or the other,
  /// and the tenant's types and shard map may have changed.
  void try_to_be_alone();
  /// Lets the other writers back in.
  void share();

 private:
  Oid fence_;
  bool alone_ = false;
  bool can_let_go_ = true;
  Milliseconds patience_{250};
};

}  // namespace metagraph::pg
