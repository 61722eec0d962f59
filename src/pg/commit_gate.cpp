#include "metagraph/pg/commit_gate.h"

#include <utility>

namespace metagraph::pg::commit_gate {
namespace {

Oid closed = InvalidOid;

// Citus looks for deadlocks on one node after another, and would find false ones among locks that
// are held as briefly as this. It passes over those on pages, and the fence has none of its own.
LOCKTAG tag_of(Oid tenant) {
  LOCKTAG tag;
  SET_LOCKTAG_PAGE(tag, MyDatabaseId, tenant, 0);
  return tag;
}

// A reader or a commit does not expect lock_timeout to end it. Cancel still works.
void wait_for(Oid tenant, LOCKMODE mode, bool is_of_session) {
  const auto put_back = [](const int* timeout) { LockTimeout = *timeout; };
  const int timeout = std::exchange(LockTimeout, 0);
  const std::unique_ptr<const int, decltype(put_back)> afterwards(&timeout, put_back);
  const LOCKTAG tag = tag_of(tenant);
  guarded([&] { LockAcquire(&tag, mode, is_of_session, false); });
}

}  // namespace

// The lock is the session's, since a subtransaction may begin or end while it is held.
void close(Oid tenant) {
  if (closed == tenant) return;
  open();
  wait_for(tenant, ShareLock, true);
  closed = tenant;
}

void open() {
  if (closed == InvalidOid) return;
  const LOCKTAG tag = tag_of(std::exchange(closed, InvalidOid));
  LockRelease(&tag, ShareLock, true);
}

void pass(Oid tenant) { wait_for(tenant, RowExclusiveLock, false); }

}  // namespace metagraph::pg::commit_gate
