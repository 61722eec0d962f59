// Reads a system catalog, or a small table like one, without SQL and so without privileges.
// Both functions must run inside guarded().
#pragma once

#include <span>

#include "metagraph/pg/server.h"

namespace metagraph::pg {

/// InvalidOid if there is no such schema, or no relation of that name in it.
inline Oid find_relation(const char* schema, const char* name) {
  return get_relname_relid(name, get_namespace_oid(schema, true));
}

struct TableScan {
  Oid table = InvalidOid;
  Oid index = InvalidOid;  ///< One that suits the keys, if there are any.
  std::span<ScanKeyData> keys;
  Snapshot snapshot = nullptr;  ///< None means all that is committed by now.
};

/// Calls `visit(HeapTuple, TupleDesc)` for each row, and keeps no lock. A table that is dropped
/// while this waits for it has no rows.
template <typename Visit>
void for_each_row(const TableScan& scan, Visit visit) {
  Relation table = try_relation_open(scan.table, AccessShareLock);
  if (table == nullptr) return;
  SysScanDesc rows = systable_beginscan(table, scan.index, scan.index != InvalidOid, scan.snapshot,
                                        static_cast<int>(scan.keys.size()), scan.keys.data());
  while (HeapTuple row = systable_getnext(rows)) visit(row, RelationGetDescr(table));
  systable_endscan(rows);
  relation_close(table, AccessShareLock);
}

}  // namespace metagraph::pg
