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

}  // namespace

// The lock is the session's, since a subtransaction may begin or end while it is held.
void close(Oid tenant) {
  if (closed == tenant) return;
  open();
  const LOCKTAG tag = tag_of(tenant);
  guarded([&] { LockAcquire(&tag, ShareLock, true, false); });
  closed = tenant;
}

void open() {
  if (closed == InvalidOid) return;
  const LOCKTAG tag = tag_of(std::exchange(closed, InvalidOid));
  LockRelease(&tag, ShareLock, true);
}

void pass(Oid tenant) {
  const LOCKTAG tag = tag_of(tenant);
  LockAcquire(&tag, RowExclusiveLock, false, false);
}

}  // namespace metagraph::pg::commit_gate
