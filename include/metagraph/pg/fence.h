// The ways to a tenant's exclusive fence that do not stall its writers for long.
//
// The server lets one linker after another pass a delete that waits for their shared neighbour,
// and a slow plan can be spoilt by every faster one. Such a writer lets go of everything and tries
// for the exclusive fence. That stalls all other writers, and what is in its way may be a
// transaction that stays open for hours, so each try is short and each wait between them longer.
#pragma once

#include <optional>
#include <vector>

#include "metagraph/pg/tenant.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {

/// To be called by whoever has locked the fence in ROW SHARE mode.
void join_writers(const Tenant& tenant);

/// For one that has the fence in ROW SHARE mode, since a move by Citus shares it too: has the
/// effect of the exclusive one, unless that takes too long.
bool stop_writers_amid_move(const Tenant& tenant);

class WritersFence {
 public:
  /// The current resource owner must just have joined the writers.
  explicit WritersFence(const Tenant& tenant) : tenant_(tenant) {}

  /// How long to wait for a lock that may starve. None means as long as it takes.
  std::optional<Milliseconds> patience() const;

  /// For a writer that holds no row lock. Afterwards it holds the fence in one mode or the other,
  /// and the tenant's types and shard map may have changed.
  void try_to_be_alone();
  /// Lets the other writers back in.
  void share();

 private:
  const Tenant& tenant_;
  bool alone_ = false;
  bool can_let_go_ = true;
  Milliseconds patience_{250};
};

/// The tries of resharding steps for the exclusive fence, during each of which writers queue. A
/// try is short, but doubles for as long as the writers in its way are others each time, since a
/// longer one will outlast those.
class MoversFence {
 public:
  /// Returns whether it holds the fence, until the transaction ends.
  bool try_to_lock(const Tenant& tenant);

 private:
  static constexpr Milliseconds kShortestTry{100};

  Milliseconds patience_ = kShortestTry;
  std::vector<VirtualTransactionId> in_the_way_;
};

}  // namespace metagraph::pg
