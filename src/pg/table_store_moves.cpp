// The part of TableStore that moves cells between shards.

#include "metagraph/base/interrupt.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/table_store.h"
#include "metagraph/pg/tenant_schema.h"

namespace metagraph::pg {
namespace {

using kcv::StoreId;

constexpr std::int64_t kMostBytesPerAdvance = std::int64_t{4} << 20U;

constexpr const char* kScan = R"sql(
  SELECT g_key, g_column, octet_length(g_value) FROM {} WHERE (g_key, g_column) >= ($1, $2)
  ORDER BY g_key, g_column LIMIT $3)sql";

constexpr const char* kTake = R"sql(
  DELETE FROM {} WHERE ctid = ANY (ARRAY(
    SELECT (SELECT ctid FROM {} WHERE g_key = a.key AND g_column = a.col)
    FROM unnest($1, $2) AS a (key, col)))
  RETURNING id, g_key, g_column, g_value)sql";

constexpr const char* kGive = "INSERT INTO {} SELECT * FROM unnest($1, $2, $3, $4)";

struct Addresses {
  ArrayArgument keys{BYTEAOID};
  ArrayArgument columns{BYTEAOID};
};

struct Rows : Addresses {
  ArrayArgument ids{INT8OID};
  ArrayArgument values{BYTEAOID};
};

}  // namespace

std::vector<TableStore::Placed> TableStore::scan(StoreId store, int shard, const kcv::Address& from,
                                                 std::int64_t limit, Arena& arena) {
  std::vector<Placed> cells;
  statements_.run(
      kScan, names_.shard(store, shard), reading_,
      {bytea_argument(from.key), bytea_argument(from.column), {INT8OID, Int64GetDatum(limit)}},
      [&](const Datum* values, const bool*) {
        cells.push_back({{arena.copy(bytes_of(values[0])), arena.copy(bytes_of(values[1]))},
                         shard,
                         DatumGetInt32(values[2])});
      });
  return cells;
}

void TableStore::move(StoreId store, std::span<const Placed> cells, int shard_count) {
  std::map<int, Addresses> leaving;
  for (const Placed& cell : cells) {
    leaving[cell.shard].keys.add(cell.at.key);
    leaving[cell.shard].columns.add(cell.at.column);
  }
  std::map<int, Rows> arriving;
  for (auto& [shard, part] : leaving) {
    statements_.run(kTake, names_.shard(store, shard), reading_,
                    {{BYTEAARRAYOID, part.keys.datum()}, {BYTEAARRAYOID, part.columns.datum()}},
                    [&](const Datum* values, const bool*) {
                      Rows& rows = arriving[kcv::shard_of(bytes_of(values[1]), shard_count)];
                      rows.ids.add(std::int64_t{DatumGetInt64(values[0])});
                      rows.keys.add(bytes_of(values[1]));
                      rows.columns.add(bytes_of(values[2]));
                      rows.values.add(bytes_of(values[3]));
                    });
  }
  for (auto& [shard, rows] : arriving) {
    statements_.run(kGive, names_.shard(store, shard), reading_,
                    {{INT8ARRAYOID, rows.ids.datum()},
                     {BYTEAARRAYOID, rows.keys.datum()},
                     {BYTEAARRAYOID, rows.columns.datum()},
                     {BYTEAARRAYOID, rows.values.datum()}});
  }
}

TableStore::Advance TableStore::advance(kcv::ShardMap& map, std::int64_t most_cells) {
  const StoreId store = map.cursor.store;
  const std::int64_t per_shard =
      std::max<std::int64_t>(most_cells / (map.count - map.first_source()), 1);
  Arena arena;
  std::vector<Placed> cells;
  // The first cell that stays unvisited. All before it have been seen, in every shard.
  std::optional<kcv::Address> stop;
  for (int shard = map.first_source(); shard < map.count; ++shard) {
    const std::vector<Placed> next = scan(store, shard, map.cursor.address(), per_shard + 1, arena);
    if (std::ssize(next) > per_shard && (!stop || next.back().at < *stop)) stop = next.back().at;
    cells.insert(cells.end(), next.begin(), next.end());
  }
  std::ranges::sort(cells, {}, &Placed::at);

  Advance done;
  std::vector<Placed> misplaced;
  std::int64_t bytes = 0;
  for (const Placed& cell : cells) {
    checkpoint();
    if (bytes >= kMostBytesPerAdvance) stop = cell.at;
    if (cell.at == stop) break;
    ++done.visited;
    if (kcv::shard_of(cell.at.key, map.next_count) == cell.shard) continue;
    misplaced.push_back(cell);
    bytes += cell.size;
  }
  move(store, misplaced, map.next_count);
  done.moved = std::ssize(misplaced);

  if (stop) {
    map.cursor = {store, std::string(stop->key), std::string(stop->column)};
  } else if (store == StoreId::Edges) {
    map.cursor = {StoreId::Index};
  } else if (store == StoreId::Index && has_shard(names_, StoreId::Named, 0)) {
    map.cursor = {StoreId::Named};
  } else {
    map = {map.next_count};
  }
  map_ = map;
  return done;
}

}  // namespace metagraph::pg
