#include "metagraph/pg/citus.h"

#include "metagraph/base/text.h"
#include "metagraph/pg/commit_gate.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg::citus {
namespace {

Oid catalog(const char* name) { return get_relname_relid(name, PG_CATALOG_NAMESPACE); }

// Zero if it has none. A table of a distributed schema has one shard.
std::int64_t shard_id(Oid table) {
  const Oid listing = catalog("pg_dist_shard");
  if (listing == InvalidOid) return 0;
  Relation shards = table_open(listing, AccessShareLock);
  ScanKeyData key;
  ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(table));
  SysScanDesc scan = systable_beginscan(shards, catalog("pg_dist_shard_logical_relid_index"), true,
                                        nullptr, 1, &key);
  HeapTuple row = systable_getnext(scan);
  bool is_null = false;
  const std::int64_t id =
      row == nullptr ? 0 : DatumGetInt64(heap_getattr(row, 2, RelationGetDescr(shards), &is_null));
  systable_endscan(scan);
  table_close(shards, AccessShareLock);
  return id;
}

bool has_workers() {
  return guarded(is_installed) &&
         run_sql("SELECT FROM pg_dist_node WHERE groupid <> 0 AND isactive") > 0;
}

}  // namespace

bool is_installed() { return catalog("pg_dist_schema") != InvalidOid; }

bool is_distributed(Oid table) { return shard_id(table) != 0; }

bool is_worker() {
  return guarded(is_installed) &&
         run_sql(
             "SELECT FROM pg_catalog.pg_dist_local_group WHERE groupid OPERATOR(pg_catalog.<>) 0") >
             0;
}

std::optional<std::string> shard_of(const std::string& schema, const std::string& table) {
  const std::int64_t id = guarded([&] {
    return shard_id(get_relname_relid(table.c_str(), get_namespace_oid(schema.c_str(), true)));
  });
  return id == 0 ? std::nullopt : std::optional(cat(table, '_', id));
}

bool hold_off_moves(Oid schema, bool waits) {
  // The advisory lock that a move takes on the schema's group of tables.
  constexpr int kPlacementLocks = 13;
  std::uint32_t group = 0;
  run_sql(
      "SELECT colocationid FROM pg_catalog.pg_dist_schema WHERE schemaid OPERATOR(pg_catalog.=) $1",
      {{OIDOID, ObjectIdGetDatum(schema)}},
      [&](const Datum* values, const bool*) { group = DatumGetUInt32(values[0]); });
  LOCKTAG tag;
  SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, 0, group, kPlacementLocks);
  return guarded([&] { return LockAcquire(&tag, ShareLock, false, !waits); }) !=
         LOCKACQUIRE_NOT_AVAIL;
}

void create_schema(const std::string& quoted_name) {
  if (has_workers()) set_for_now("citus.enable_schema_based_sharding", "on");
  run_sql(cat("CREATE SCHEMA ", quoted_name));
}

// Citus passes over a table that a function makes, so this poses as a client's statement.
void create_table(const std::string& sql) {
  if (!guarded(is_installed)) {
    run_sql(sql);
    return;
  }
  commit_gate::open();
  guarded([&] {
    const auto* parsed = linitial_node(RawStmt, raw_parser(sql.c_str(), RAW_PARSE_DEFAULT));
    auto* statement = makeNode(PlannedStmt);
    statement->commandType = CMD_UTILITY;
    statement->utilityStmt = parsed->stmt;
    CommandCounterIncrement();
    ProcessUtility(statement, sql.c_str(), false, PROCESS_UTILITY_TOPLEVEL, nullptr, nullptr,
                   None_Receiver, nullptr);
    CommandCounterIncrement();
  });
}

}  // namespace metagraph::pg::citus
