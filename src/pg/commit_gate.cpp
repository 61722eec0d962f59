#include "metagraph/pg/commit_gate.h"

#include <utility>

#include "metagraph/base/error.h"
#include "metagraph/base/on_exit.h"
#include "metagraph/pg/transaction.h"
#include "metagraph/pg/worker_board.h"

namespace metagraph::pg::commit_gate {
namespace {

constexpr Milliseconds kLongestWait{5000};

constexpr BlockNumber kGate = 0;
// Held by a commit that has forced its way. Page 1 is fence.cpp's.
constexpr BlockNumber kBreach = 2;

Oid closed = InvalidOid;
std::uint32_t breaches_before = 0;

// Citus looks for deadlocks on one node after another, and would find false ones among locks that
// are held as briefly as this. It passes over those on pages, and the fence has none of its own.
LOCKTAG tag_of(Oid tenant, BlockNumber page) {
  LOCKTAG tag;
  SET_LOCKTAG_PAGE(tag, MyDatabaseId, tenant, page);
  return tag;
}

}  // namespace

// The lock is the session's, since a subtransaction may begin or end while it is held. A reader
// does not expect lock_timeout to end it.
void close(Oid tenant) {
  if (closed == tenant) return;
  open();
  const OnExit put_back([timeout = std::exchange(LockTimeout, 0)] { LockTimeout = timeout; });
  const LOCKTAG gate = tag_of(tenant, kGate);
  const LOCKTAG breach = tag_of(tenant, kBreach);
  guarded([&] {
    attach_board();
    LockAcquire(&gate, ShareLock, true, false);
    closed = tenant;
    breaches_before = gate_breaches(tenant);
    LockAcquire(&breach, ShareLock, false, false);
    LockRelease(&breach, ShareLock, false);
  });
}

void open() {
  if (closed == InvalidOid) return;
  const LOCKTAG gate = tag_of(std::exchange(closed, InvalidOid), kGate);
  LockRelease(&gate, ShareLock, true);
}

void require_held() {
  if (closed == InvalidOid || gate_breaches(closed) == breaches_before) return;
  throw Error(Code::ConcurrentChange, "a commit could not wait any longer for this read to end",
              "On Citus, make a long read inside BEGIN ISOLATION LEVEL REPEATABLE READ.");
}

void pass(Oid tenant) {
  const auto take = [&](BlockNumber page, bool waits) {
    const LOCKTAG tag = tag_of(tenant, page);
    return guarded([&] { return LockAcquire(&tag, RowExclusiveLock, false, !waits); }) !=
           LOCKACQUIRE_NOT_AVAIL;
  };
  if (take(kGate, false) || within_lock_timeout(kLongestWait, [&] { return take(kGate, true); }))
    return;
  guarded(attach_board);
  take(kBreach, true);
  ++gate_breaches(tenant);
}

}  // namespace metagraph::pg::commit_gate
