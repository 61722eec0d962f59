// One form for each function of the server whose arguments differ between its versions.
// Like those functions, they may raise a server error.
#pragma once

#include "metagraph/pg/server.h"

namespace metagraph::pg {

/// Whether the current role has the rights of the owner of a relation or a schema.
inline bool owns(Oid catalog, Oid id) {
#if PG_VERSION_NUM < 160000
  return catalog == RelationRelationId ? pg_class_ownercheck(id, GetUserId())
                                       : pg_namespace_ownercheck(id, GetUserId());
#else
  return object_ownercheck(catalog, id, GetUserId());
#endif
}

/// In just that mode.
inline bool holds_lock(const LOCKTAG& tag, LOCKMODE mode) {
#if PG_VERSION_NUM < 170000
  return LockHeldByMe(&tag, mode);
#else
  return LockHeldByMe(&tag, mode, false);
#endif
}

inline Oid primary_key_of(Relation table) {
#if PG_VERSION_NUM < 180000
  return RelationGetPrimaryKeyIndex(table);
#else
  return RelationGetPrimaryKeyIndex(table, false);
#endif
}

inline IndexScanDesc begin_index_scan(Relation table, Relation index, Snapshot snapshot, int keys) {
#if PG_VERSION_NUM < 180000
  return index_beginscan(table, index, snapshot, keys, 0);
#else
  return index_beginscan(table, index, snapshot, nullptr, keys, 0);
#endif
}

inline double estimated_length([[maybe_unused]] PlannerInfo* root, Node* array) {
#if PG_VERSION_NUM < 170000
  return estimate_array_length(array);
#else
  return estimate_array_length(root, array);
#endif
}

/// Unsorted, and with no private data.
inline ForeignPath* foreign_path(PlannerInfo* root, RelOptInfo* rel, double rows, Cost startup,
                                 Cost total, Relids outer) {
#if PG_VERSION_NUM < 170000
  return create_foreignscan_path(root, rel, nullptr, rows, startup, total, NIL, outer, nullptr,
                                 NIL);
#elif PG_VERSION_NUM < 180000
  return create_foreignscan_path(root, rel, nullptr, rows, startup, total, NIL, outer, nullptr, NIL,
                                 NIL);
#else
  return create_foreignscan_path(root, rel, nullptr, rows, 0, startup, total, NIL, outer, nullptr,
                                 NIL, NIL);
#endif
}

}  // namespace metagraph::pg
