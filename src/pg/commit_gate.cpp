#include "metagraph/pg/commit_gate.h"

#include <utility>

namespace metagraph::pg::commit_gate {
namespace {

Oid closed = InvalidOid;

// Not the table's own lock, which is the fence.
LOCKTAG tag_of(Oid tenant) {
  LOCKTAG tag;
  SET_LOCKTAG_OBJECT(tag, MyDatabaseId, RelationRelationId, tenant, 0);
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
