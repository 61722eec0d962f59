#include "metagraph/pg/maintenance.h"

#include "metagraph/catalog/upkeep.h"
#include "metagraph/graph/numbering.h"
#include "metagraph/pg/citus.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/tenant_map.h"
#include "metagraph/pg/tenant_schema.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {
namespace {

using catalog::Upkeep;

void keeping_books(const std::string& tenant, const SessionWork& work) {
  with_session(tenant, Purpose::KeepBooks, Level::Admin, work);
}

void lock_sequencer(const Tenant& tenant) {
  lock_table(tenant.relation("sequencer"), ExclusiveLock);
}

int target_of(const Upkeep& upkeep, const kcv::ShardMap& map) {
  const std::int64_t target = upkeep[Upkeep::TargetShards].value_or(map.next_count);
  if (target < 1 || target > kcv::kMaxShards) throw_damaged("its shard count is not valid");
  return static_cast<int>(target);
}

// By the average, so that one hub splits nothing. But a table keeps its size after cells have left
// it, so a split would lead to another if the last shard, which has lost none, did not cap that.
int shards_to_fit(TableSession& session, std::int64_t split_size) {
  int shards = session.shard_map().count;
  const auto bytes_from = [&](int first) {
    return measure_shards(session.tenant(), kcv::StoreId::Edges, shards, first).bytes;
  };
  const std::int64_t bytes = std::min(bytes_from(0), bytes_from(shards - 1) * shards);
  while (bytes / shards > split_size && shards < kcv::kMaxShards) shards *= 2;
  return std::min(shards, kcv::kMaxShards);
}

std::optional<graph::Time> oldest_to_keep(const Upkeep& upkeep) {
  if (!upkeep[Upkeep::Retention]) return std::nullopt;
  return current_time() - *upkeep[Upkeep::Retention];
}

void begin_move(TableSession& session, Upkeep& upkeep, kcv::ShardMap& map) {
  map = {map.count, target_of(upkeep, map)};
  std::int64_t cells = 0;
  for (const kcv::StoreId store : layout_of(session.tenant().names).sharded_stores()) {
    cells += measure_shards(session.tenant(), store, map.count, map.first_source()).rows;
  }
  upkeep.set(Upkeep::CellsToVisit, cells);
  upkeep.set(Upkeep::CellsVisited, 0);
}

}  // namespace

Numbered number_changes(const std::string& tenant) {
  Numbered result;
  keeping_books(tenant, [&](TableSession& session) {
    lock_sequencer(session.tenant());
    session.refresh();
    result.changes = graph::number_pending(session.store(), current_time(), [&](kcv::ChangeId id) {
      return !this_transaction().changes.contains({session.tenant().schema, id});
    });
    this_transaction().has_numbered |= result.changes > 0;
    // Any role may listen, so the payload does not even name the tenant.
    if (result.changes > 0) guarded([] { Async_Notify("metagraph", ""); });

    Upkeep upkeep(session.store());
    const kcv::ShardMap& map = session.shard_map();
    result.needs_resharding = map.is_moving() || target_of(upkeep, map) != map.count;
    if (!result.needs_resharding) upkeep.set(Upkeep::PausedByWriter, std::nullopt);
    if (!result.needs_resharding && upkeep[Upkeep::SplitSize]) {
      const int shards = shards_to_fit(session, *upkeep[Upkeep::SplitSize]);
      const Tenant& own = session.tenant();
      result.needs_resharding =
          shards != map.count && (!own.is_distributed || citus::hold_off_moves(own.schema, false));
      if (result.needs_resharding) set_target_shards(session, shards);
    }
    result.needs_trimming = needs_trimming(session, upkeep);
  });
  return result;
}

bool may_have_prepared_work(const std::string& tenant) {
  if (max_prepared_xacts == 0 ||
      run_sql("SELECT FROM pg_prepared_xacts WHERE database = current_database()") == 0) {
    return false;
  }
  const Oid fence = open_tenant(tenant, Level::Admin, AccessShareLock).fence;
  return guarded([&] {
    LOCKTAG tag;
    SET_LOCKTAG_RELATION(tag, MyDatabaseId, fence);
    int holders = 0;
    GetLockConflicts(&tag, AccessExclusiveLock, &holders);
    return holders > 0;
  });
}

bool needs_trimming(TableSession& session, const Upkeep& upkeep) {
  const std::optional<graph::Time> oldest = oldest_to_keep(upkeep);
  return oldest && graph::has_numbered_before(session.store(), *oldest);
}

std::int64_t trim_history(const std::string& tenant) {
  std::int64_t dropped = 0;
  keeping_books(tenant, [&](TableSession& session) {
    lock_sequencer(session.tenant());
    lock_table(session.tenant().fence, RowShareLock);  // Tombstones lie in the shards.
    session.refresh();
    if (const std::optional<graph::Time> oldest = oldest_to_keep(Upkeep(session.store()))) {
      dropped = graph::drop_oldest(session.store(), *oldest);
    }
  });
  return dropped;
}

void merge_pending_words(const std::string& tenant) {
  keeping_books(tenant, [&](TableSession& session) {
    run_sql(R"sql(
      SELECT gin_clean_pending_list(indexrelid) FROM pg_index JOIN pg_class ON oid = indexrelid
      WHERE indrelid = $1 AND relam = $2 AND indisvalid)sql",
            {{OIDOID, ObjectIdGetDatum(session.tenant().relation("directory"))},
             {OIDOID, ObjectIdGetDatum(GIN_AM_OID)}});
  });
}

Moved reshard_step(const std::string& tenant, std::int64_t most_cells, MoversFence& fence) {
  Moved result;
  keeping_books(tenant, [&](TableSession& session) {
    result.paused = !fence.try_to_lock(session.tenant().fence);
    session.refresh();
    Upkeep upkeep(session.store());
    upkeep.set(Upkeep::PausedByWriter, result.paused ? std::optional(1) : std::nullopt);
    kcv::ShardMap map = session.shard_map();
    if (!result.paused && !map.is_moving()) begin_move(session, upkeep, map);
    if (!result.paused && map.is_moving()) {
      const TableStore::Advance advance = session.tables().advance(map, most_cells);
      result.cells_visited = advance.visited;
      result.cells_moved = advance.moved;
      upkeep.set(Upkeep::CellsVisited, upkeep[Upkeep::CellsVisited].value_or(0) + advance.visited);
      catalog::write_shard_map(session.store(), map);
      if (!map.is_moving()) set_listed_shards(tenant, map.count);
    }
    result.has_more = map.is_moving() || target_of(upkeep, map) != map.count;
  });
  return result;
}

void set_target_shards(TableSession& session, int shards) {
  const bool has_named_stores = lock_layout(session.tenant()).has_named_stores;
  session.refresh();
  create_missing_shards(session.tenant().names, {shards, has_named_stores});
  Upkeep upkeep(session.store());
  upkeep.set(Upkeep::TargetShards, shards);
  upkeep.set(Upkeep::PausedByWriter, std::nullopt);  // That was said of another target.
}

}  // namespace metagraph::pg
