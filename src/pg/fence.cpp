#include "metagraph/pg/fence.h"

#include "metagraph/pg/commit_gate.h"
#include "metagraph/pg/versions.h"

namespace metagraph::pg {
namespace {

constexpr Milliseconds kLongestStall{1000};
constexpr Milliseconds kLongestMoversStall{1600};
constexpr Milliseconds kLongestPatience{60'000};

LOCKTAG table_lock(const Tenant& tenant) {
  LOCKTAG tag;
  SET_LOCKTAG_RELATION(tag, MyDatabaseId, tenant.fence);
  return tag;
}

// Citus would take a try that times out for part of a deadlock, and its moves share the table's
// own lock. So there the tries are for a page, as in commit_gate.cpp.
LOCKTAG lock_to_try(const Tenant& tenant) {
  LOCKTAG tag = table_lock(tenant);
  if (tenant.is_distributed) SET_LOCKTAG_PAGE(tag, MyDatabaseId, tenant.fence, 1);
  return tag;
}

void acquire(const LOCKTAG& tag, LOCKMODE mode) {
  commit_gate::open();
  guarded([&] {
    LockAcquire(&tag, mode, false, false);
    AcceptInvalidationMessages();
  });
}

// Later lockers queue behind this one meanwhile.
bool acquire_within(const LOCKTAG& tag, LOCKMODE mode, Milliseconds timeout) {
  const auto lock = [&] {
    acquire(tag, mode);
    return true;
  };
  return within_lock_timeout(timeout, lock).has_value();
}

}  // namespace

void join_writers(const Tenant& tenant) {
  if (tenant.is_distributed) acquire(lock_to_try(tenant), RowShareLock);
}

bool stop_writers_amid_move(const Tenant& tenant) {
  return acquire_within(lock_to_try(tenant), ExclusiveLock, kLongestMoversStall);
}

// Since it doubles, the caller's own lock_timeout and the search for deadlocks get their turn.
std::optional<Milliseconds> WritersFence::patience() const {
  if (alone_ || !can_let_go_ || (LockTimeout > 0 && LockTimeout <= 2 * patience_.count())) {
    return std::nullopt;
  }
  return patience_;
}

void WritersFence::try_to_be_alone() {
  if (alone_ || !can_let_go_) return;
  const LOCKTAG tag = lock_to_try(tenant_);
  can_let_go_ = guarded([&] {
    LockRelationOid(tenant_.fence, AccessShareLock);  // Keeps the tenant from being dropped.
    LockRelease(&tag, RowShareLock, false);
    // If an earlier call of the transaction holds it too, two such writers would deadlock.
    return !holds_lock(tag, RowShareLock);
  });
  alone_ = can_let_go_ && acquire_within(tag, ExclusiveLock, std::min(patience_, kLongestStall));
  acquire(tag, RowShareLock);
  patience_ = std::min(2 * patience_, kLongestPatience);
}

void WritersFence::share() {
  if (!std::exchange(alone_, false)) return;
  const LOCKTAG tag = lock_to_try(tenant_);
  guarded([&] {
    // The subtransaction that took the lock left it to the transaction, not to the statement.
    ResourceOwner statement = std::exchange(CurrentResourceOwner, CurTransactionResourceOwner);
    LockRelease(&tag, ExclusiveLock, false);
    CurrentResourceOwner = statement;
  });
}

bool MoversFence::try_to_lock(const Tenant& tenant) {
  if (!in_the_way_.empty()) {
    const bool has_stayed = guarded([&] {
      return std::ranges::any_of(
          in_the_way_, [](VirtualTransactionId writer) { return !VirtualXactLock(writer, false); });
    });
    patience_ = has_stayed ? kShortestTry : std::min(2 * patience_, kLongestMoversStall);
    in_the_way_.clear();
  }
  // A change of types locks only the table.
  if (tenant.is_distributed && !acquire_within(table_lock(tenant), RowShareLock, patience_))
    return false;
  const LOCKTAG tag = lock_to_try(tenant);
  if (acquire_within(tag, ExclusiveLock, patience_)) return true;
  int count = 0;
  const VirtualTransactionId* holders =
      guarded([&] { return GetLockConflicts(&tag, ExclusiveLock, &count); });
  in_the_way_.assign(holders, holders + count);
  return false;
}

}  // namespace metagraph::pg
