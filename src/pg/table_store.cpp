#include "metagraph/pg/table_store.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/kcv/shards.h"
#include "metagraph/pg/citus.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/heap_writer.h"
#include "metagraph/pg/index_reader.h"

namespace metagraph::pg {
namespace {

using kcv::Address;
using kcv::Entry;
using kcv::StoreId;

constexpr const char* kRead = R"sql(
  SELECT q.n, c.g_column, c.g_value, c.id
  FROM unnest($1, $2, $3, $4) WITH ORDINALITY AS q (key, lo, hi, most, n),
       LATERAL (SELECT g_column, g_value, id FROM {}
                WHERE g_key = q.key AND g_column >= q.lo AND g_column < q.hi
                ORDER BY g_column LIMIT q.most) AS c)sql";

constexpr const char* kKeys = R"sql(
  SELECT DISTINCT g_key FROM {}
  WHERE g_key >= $1 AND g_key < $2 AND g_column >= $3 AND g_column < $4
  ORDER BY g_key LIMIT $5)sql";

constexpr const char* kAdd = "INSERT INTO {} SELECT $1, * FROM unnest($2, $3, $4)";

constexpr const char* kClaim =
    "INSERT INTO {} SELECT $1, * FROM unnest($2, $3, $4) ON CONFLICT DO NOTHING";

constexpr const char* kPut = R"sql(
  INSERT INTO {} SELECT $1, * FROM unnest($2, $3, $4)
  ON CONFLICT (g_key, g_column) DO UPDATE SET id = excluded.id, g_value = excluded.g_value)sql";

// With a change id other than 0, only what that change wrote. As a join, this could be planned as
// a scan of the table for each argument.
constexpr const char* kErase = R"sql(
  DELETE FROM {} WHERE ctid = ANY (ARRAY(
    SELECT (SELECT ctid FROM {} WHERE g_key = a.key AND g_column = a.col AND $3 IN (0, id))
    FROM unnest($1, $2) AS a (key, col))))sql";

// One statement for all modes, so that rows are locked in the order of the arguments.
constexpr const char* kLock = R"sql(
  SELECT count(CASE a.mode
    WHEN 0 THEN (SELECT 1 FROM {} WHERE g_key = a.key AND g_column = a.col FOR KEY SHARE)
    WHEN 1 THEN (SELECT 1 FROM {} WHERE g_key = a.key AND g_column = a.col FOR NO KEY UPDATE)
    ELSE (SELECT 1 FROM {} WHERE g_key = a.key AND g_column = a.col FOR UPDATE) END)
  FROM unnest($1, $2, $3) AS a (key, col, mode))sql";

Address address_of(const Address& address) { return address; }
Address address_of(const Entry& entry) { return entry.at; }
Address address_of(const kcv::Lock& lock) { return lock.at; }
Address address_of(const kcv::SliceQuery& query) { return {query.key, query.start}; }

// Items with one address keep their order. A merge sort also gains from runs, which plans have.
template <typename Item>
void sort_by_address(std::vector<const Item*>& items) {
  const auto precedes = [](const Item* a, const Item* b) {
    checkpoint();
    return address_of(*a) < address_of(*b);
  };
  if (!std::ranges::is_sorted(items, precedes)) std::ranges::stable_sort(items, precedes);
}

NewRows rows_of(const std::vector<const Entry*>& entries, const kcv::ChangeId& change) {
  return {entries.size(), [&](std::size_t row, Datum* values, bool* /*nulls*/) {
            values[0] = Int64GetDatum(change);
            values[1] = bytes_datum(entries[row]->at.key);
            values[2] = bytes_datum(entries[row]->at.column);
            values[3] = bytes_datum(entries[row]->value);
          }};
}

struct Cluttered : std::exception {};

struct AddressArrays {
  template <typename Item>
  explicit AddressArrays(std::span<const Item* const> items) {
    for (const Item* item : items) {
      keys.add(address_of(*item).key);
      columns.add(address_of(*item).column);
    }
  }

  ArrayArgument keys{BYTEAOID};
  ArrayArgument columns{BYTEAOID};
};

}  // namespace

TableSpec TableStore::table_of(StoreId store, int shard) const {
  TableSpec table{names_.schema(), shard_name(store, shard), kStoreColumns};
  if (uses_shards_of_citus_)
    table.name = citus::shard_of(table.schema, table.name).value_or(table.name);
  return table;
}

template <typename Item, typename Visit>
void TableStore::by_shard(StoreId store, std::span<const Item> items, Visit visit) const {
  if (items.empty()) return;
  std::vector<std::vector<const Item*>> shards(static_cast<std::size_t>(map_.shards_in_use(store)));
  for (const Item& item : items) {
    shards.at(map_.shard_of(store, address_of(item))).push_back(&item);
  }
  for (int shard = 0; shard < map_.shards_in_use(store); ++shard) {
    if (shards[shard].empty()) continue;
    visit(table_of(store, shard), shards[shard]);
  }
}

bool TableStore::unless_cluttered(std::size_t most, const std::function<void()>& reads) {
  most_unseen_ = most;
  bool finished = true;
  try {
    reads();
  } catch (const Cluttered&) {
    finished = false;
  }
  most_unseen_ = SIZE_MAX;
  return finished;
}

std::vector<kcv::Slice> TableStore::read(StoreId store, std::span<const kcv::SliceQuery> queries,
                                         Arena& arena) {
  if (!map_.is_moving()) return read_unsplit(store, queries, arena);
  std::vector<kcv::SliceQuery> parts(queries.begin(), queries.end());
  std::vector<std::size_t> split;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (const std::optional<Bytes> column = map_.split_column(store, queries[i])) {
      split.push_back(i);
      parts.push_back(queries[i]);
      parts[i].end = parts.back().start = *column;
    }
  }
  std::vector<kcv::Slice> slices = read_unsplit(store, parts, arena);
  for (std::size_t n = 0; n < split.size(); ++n) {
    auto& joined = arena.make<std::pmr::vector<kcv::Cell>>(&arena);
    for (const kcv::Slice half : {slices[split[n]], slices[queries.size() + n]}) {
      joined.insert(joined.end(), half.begin(), half.end());
    }
    joined.resize(std::min<std::size_t>(joined.size(), queries[split[n]].limit));
    slices[split[n]] = joined;
  }
  slices.resize(queries.size());
  return slices;
}

std::vector<kcv::Slice> TableStore::read_unsplit(StoreId store,
                                                 std::span<const kcv::SliceQuery> queries,
                                                 Arena& arena) {
  std::vector<kcv::Slice> slices(queries.size());
  by_shard(store, queries, [&](const TableSpec& table, std::vector<const kcv::SliceQuery*>& part) {
    sort_by_address(part);
    ReadCells found{arena.make<std::pmr::vector<kcv::Cell>>(&arena),
                    std::vector<std::size_t>(part.size()), most_unseen_};
    if (!read_from_index(table, reading_, part, arena, found)) {
      read_by_statement(table.quoted(), part, arena, found);
    }
    if (found.patience == 0) throw Cluttered();
    kcv::Slice rest = found.cells;
    for (std::size_t i = 0; i < part.size(); ++i) {
      slices[part[i] - queries.data()] = rest.first(found.counts[i]);
      rest = rest.subspan(found.counts[i]);
    }
  });
  return slices;
}

void TableStore::read_by_statement(const std::string& table,
                                   std::span<const kcv::SliceQuery* const> queries, Arena& arena,
                                   ReadCells& out) {
  AddressArrays starts(queries);
  ArrayArgument ends(BYTEAOID);
  ArrayArgument limits(INT8OID);
  for (const kcv::SliceQuery* query : queries) {
    ends.add(query->end);
    limits.add(std::int64_t{query->limit});
  }
  // A lateral join is a nested loop, so the rows of each query come together and in order.
  statements_.run(
      kRead, table, reading_,
      {{BYTEAARRAYOID, starts.keys.datum()},
       {BYTEAARRAYOID, starts.columns.datum()},
       {BYTEAARRAYOID, ends.datum()},
       {INT8ARRAYOID, limits.datum()}},
      [&](const Datum* values, const bool*) {
        ++out.counts.at(DatumGetInt64(values[0]) - 1);
        out.cells.push_back({arena.copy(bytes_of(values[1])), arena.copy(bytes_of(values[2])),
                             DatumGetInt64(values[3])});
      });
}

std::vector<Bytes> TableStore::keys(StoreId store, const kcv::KeyQuery& query, Arena& arena) {
  const std::initializer_list<Argument> arguments{bytea_argument(query.start),
                                                  bytea_argument(query.end),
                                                  bytea_argument(query.column_start),
                                                  bytea_argument(query.column_end),
                                                  {INT8OID, Int64GetDatum(query.limit)}};
  std::vector<Bytes> found;
  for (int shard = 0; shard < map_.shards_in_use(store); ++shard) {
    const auto sorted = std::ssize(found);
    statements_.run(kKeys, names_.shard(store, shard), reading_, arguments,
                    [&](const Datum* values, const bool*) {
                      found.push_back(arena.copy(bytes_of(values[0])));
                    });
    std::ranges::inplace_merge(found, found.begin() + sorted);
    found.erase(std::unique(found.begin(), found.end()), found.end());  // The cursor's key.
    found.resize(std::min<std::size_t>(found.size(), query.limit));
  }
  return found;
}

std::uint64_t TableStore::insert(const char* sql, const std::string& table,
                                 std::span<const Entry* const> entries, kcv::ChangeId change) {
  AddressArrays addresses(entries);
  ArrayArgument values(BYTEAOID);
  for (const Entry* entry : entries) values.add(entry->value);
  return statements_.run(sql, table, reading_,
                         {{INT8OID, Int64GetDatum(change)},
                          {BYTEAARRAYOID, addresses.keys.datum()},
                          {BYTEAARRAYOID, addresses.columns.datum()},
                          {BYTEAARRAYOID, values.datum()}});
}

template <typename Item>
void TableStore::erase(StoreId store, std::span<const Item> items, kcv::ChangeId written_by) {
  by_shard(store, items, [&](const TableSpec& table, std::vector<const Item*>& part) {
    AddressArrays addresses{std::span<const Item* const>(part)};
    statements_.run(kErase, table.quoted(), reading_,
                    {{BYTEAARRAYOID, addresses.keys.datum()},
                     {BYTEAARRAYOID, addresses.columns.datum()},
                     {INT8OID, Int64GetDatum(written_by)}});
  });
}

void TableStore::mutate(StoreId store, const kcv::Mutation& mutation, kcv::ChangeId change) {
  kcv::check_name_sizes(mutation.put);
  kcv::check_name_sizes(mutation.added);
  erase(store, std::span(mutation.erased), 0);
  by_shard(store, std::span(mutation.put),
           [&](const TableSpec& table, std::vector<const Entry*>& part) {
             sort_by_address(part);
             const auto overwritten =
                 std::unique(part.rbegin(), part.rend(),
                             [](const Entry* a, const Entry* b) { return a->at == b->at; });
             part.erase(part.begin(), overwritten.base());
             insert(kPut, table.quoted(), part, change);
           });
  by_shard(store, std::span(mutation.added),
           [&](const TableSpec& table, std::vector<const Entry*>& part) {
             sort_by_address(part);  // So that a vertex's cells share a page.
             if (insert_into_heap(table, reading_, rows_of(part, change))) return;
             insert(kAdd, table.quoted(), part, change);
           });
}

bool TableStore::claim(StoreId store, std::span<const Entry> entries, kcv::ChangeId change) {
  kcv::check_name_sizes(entries);
  bool won = true;
  by_shard(store, entries, [&](const TableSpec& table, std::vector<const Entry*>& part) {
    if (!won) return;
    sort_by_address(part);
    const auto rest =
        std::span(part).subspan(insert_while_unique(table, reading_, rows_of(part, change)));
    won = rest.empty() || insert(kClaim, table.quoted(), rest, change) == rest.size();
  });
  if (!won) erase(store, entries, change);
  return won;
}

void TableStore::lock(StoreId store, std::span<const kcv::Lock> locks) {
  std::optional<LockDeadline> deadline;
  if (patience_) deadline.emplace(*patience_);
  by_shard(store, locks, [&](const TableSpec& table, std::vector<const kcv::Lock*>& part) {
    sort_by_address(part);
    if (lock_from_index(table, reading_, part)) return;
    AddressArrays addresses{std::span<const kcv::Lock* const>(part)};
    ArrayArgument modes(INT4OID);
    for (const kcv::Lock* lock : part) modes.add(static_cast<std::int32_t>(lock->mode));
    statements_.run(kLock, table.quoted(), reading_,
                    {{BYTEAARRAYOID, addresses.keys.datum()},
                     {BYTEAARRAYOID, addresses.columns.datum()},
                     {INT4ARRAYOID, modes.datum()}});
  });
}

}  // namespace metagraph::pg
