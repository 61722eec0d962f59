#include "metagraph/pg/citus.h"

#include "metagraph/base/text.h"
#include "metagraph/pg/commit_gate.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/table_scan.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg::citus {
namespace {

Oid catalog(const char* name) { return get_relname_relid(name, PG_CATALOG_NAMESPACE); }

// The second column of a row that has `key` in its first. Both are passed by value.
std::optional<Datum> look_up(const char* table_name, const char* index, Oid key) {
  const Oid listing = catalog(table_name);
  if (listing == InvalidOid) return std::nullopt;

  ScanKeyData condition;
  ScanKeyInit(&condition, 1, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(key));
  std::optional<Datum> value;
  for_each_row({listing, catalog(index), {&condition, 1}}, [&](HeapTuple row, TupleDesc columns) {
    bool is_null = false;
    value = heap_getattr(row, 2, columns, &is_null);
  });
  return value;
}

// Zero if it has none. A table of a distributed schema has one shard.
std::int64_t shard_id(Oid table) {
  return DatumGetInt64(
      look_up("pg_dist_shard", "pg_dist_shard_logical_relid_index", table).value_or(0));
}

// The advisory lock that a move takes on a distributed schema's group of tables.
std::optional<LOCKTAG> lock_of_moves(Oid schema) {
  constexpr int kPlacementLocks = 13;
  const auto group =
      guarded([&] { return look_up("pg_dist_schema", "pg_dist_schema_pkey", schema); });
  if (!group) return std::nullopt;
  LOCKTAG tag;
  SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, 0, DatumGetUInt32(*group), kPlacementLocks);
  return tag;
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
  const std::int64_t id =
      guarded([&] { return shard_id(find_relation(schema.c_str(), table.c_str())); });
  return id == 0 ? std::nullopt : std::optional(cat(table, '_', id));
}

bool is_moving(Oid schema) {
  const std::optional<LOCKTAG> tag = lock_of_moves(schema);
  return tag && guarded([&] {
           return LockAcquire(&*tag, ShareLock, false, true) == LOCKACQUIRE_NOT_AVAIL ||
                  !LockRelease(&*tag, ShareLock, false);
         });
}

bool hold_off_moves(Oid schema, bool waits) {
  const std::optional<LOCKTAG> tag = lock_of_moves(schema);
  return !tag || guarded([&] { return LockAcquire(&*tag, ShareLock, false, !waits); }) !=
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
