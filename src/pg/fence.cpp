#include "metagraph/pg/fence.h"

#include "metagraph/pg/versions.h"

namespace metagraph::pg {
namespace {

constexpr Milliseconds kLongestStall{1000};
constexpr Milliseconds kLongestMoversStall{1600};
constexpr Milliseconds kLongestPatience{60'000};

}  // namespace

// Since it doubles, the caller's own lock_timeout and the search for deadlocks get their turn.
std::optional<Milliseconds> WritersFence::patience() const {
  if (alone_ || !can_let_go_ || (LockTimeout > 0 && LockTimeout <= 2 * patience_.count())) {
    return std::nullopt;
  }
  return patience_;
}

void WritersFence::try_to_be_alone() {
  if (alone_ || !can_let_go_) return;
  can_let_go_ = guarded([&] {
    LockRelationOid(fence_, AccessShareLock);  // Keeps the tenant from being dropped.
    UnlockRelationOid(fence_, RowShareLock);
    // If an earlier call of the transaction holds it too, two such writers would deadlock.
    LOCKTAG tag;
    SET_LOCKTAG_RELATION(tag, MyDatabaseId, fence_);
    return !holds_lock(tag, RowShareLock);
  });
  alone_ = can_let_go_ && lock_within(fence_, ExclusiveLock, std::min(patience_, kLongestStall));
  lock_table(fence_, RowShareLock);
  patience_ = std::min(2 * patience_, kLongestPatience);
}

void WritersFence::share() {
  if (!std::exchange(alone_, false)) return;
  guarded([&] {
    // The subtransaction that took the lock left it to the transaction, not to the statement.
    ResourceOwner statement = std::exchange(CurrentResourceOwner, CurTransactionResourceOwner);
    UnlockRelationOid(fence_, ExclusiveLock);
    CurrentResourceOwner = statement;
  });
}

bool MoversFence::try_to_lock(Oid fence) {
  if (!in_the_way_.empty()) {
    const bool has_stayed = guarded([&] {
      return std::ranges::any_of(
          in_the_way_, [](VirtualTransactionId writer) { return !VirtualXactLock(writer, false); });
    });
    patience_ = has_stayed ? kShortestTry : std::min(2 * patience_, kLongestMoversStall);
    in_the_way_.clear();
  }
  if (lock_within(fence, ExclusiveLock, patience_)) return true;
  int count = 0;
  const VirtualTransactionId* holders = guarded([&] {
    LOCKTAG tag;
    SET_LOCKTAG_RELATION(tag, MyDatabaseId, fence);
    return GetLockConflicts(&tag, ExclusiveLock, &count);
  });
  in_the_way_.assign(holders, holders + count);
  return false;
}

}  // namespace metagraph::pg
