// The key-column-value stores that hold everything a tenant has.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/base/bytes.h"

namespace metagraph::kcv {

/// The last holds all the stores of named_store.h.
enum class StoreId : std::uint8_t { Edges, Index, System, Log, Named };

constexpr std::array<StoreId, 4> kCatalogStores{StoreId::Edges, StoreId::Index, StoreId::System,
                                                StoreId::Log};

/// "edgestore", "graphindex", "system_properties", "tx_log" or "named_stores".
std::string_view store_name(StoreId store);

/// Numbers the calls that wrote to a tenant, from 1.
using ChangeId = std::int64_t;

/// The longest key, and the longest column: together they must fit a B-tree entry.
constexpr std::size_t kMaxNameSize = 1024;

constexpr std::uint32_t kNoLimit = std::numeric_limits<std::uint32_t>::max();

/// Sorts after every possible key and column.
Bytes past_the_end();

/// The first byte string that sorts after all that start with `prefix`.
Bytes past_prefix(Bytes prefix, Arena& arena);

struct Cell {
  Bytes column;
  Bytes value;
  ChangeId change = 0;  ///< The change that last wrote it.

  bool operator==(const Cell&) const = default;
};

/// The first `limit` cells of `key` with start <= column < end.
struct SliceQuery {
  Bytes key;
  Bytes start;
  Bytes end;
  std::uint32_t limit = kNoLimit;
  bool columns_only = false;  ///< The store may then leave out each cell's value and change.
};

/// The cells that answer one SliceQuery, in column order.
using Slice = std::span<const Cell>;

/// The first `limit` keys with start <= key < end that have a column in the given range.
struct KeyQuery {
  Bytes start;
  Bytes end;
  Bytes column_start;
  Bytes column_end;
  std::uint32_t limit = kNoLimit;
};

struct Address {
  Bytes key;
  Bytes column;

  auto operator<=>(const Address&) const = default;  // NOLINT(*-use-nullptr)
};

struct Entry {
  Address at;
  Bytes value;
};

/// Erasures apply first, so a cell that is both erased and written ends up written.
struct Mutation {
  std::vector<Address> erased;  ///< An absent cell is no error.
  std::vector<Entry> put;       ///< Overwrites. Of two for one cell, the later counts.
  std::vector<Entry> added;     ///< Cheaper than `put`, for cells that cannot exist yet.
};

/// In rising strength. Link conflicts with Exclusive, and Edit with itself and Exclusive.
enum class LockMode : std::uint8_t { Link, Edit, Exclusive };

struct Lock {
  Address at;
  LockMode mode;
};

/// The stores of one tenant, as one transaction sees them. Each maps a key and a column to
/// a value; a key exists while it has a column. Every call takes a batch, and costs a fixed
/// number of round trips per shard. Results live in the arena that is passed in.
///
/// Writing a key or column longer than kMaxNameSize throws Code::LimitExceeded.
class Store {
 public:
  virtual ~Store() = default;

  /// One slice per query, in the same order.
  virtual std::vector<Slice> read(StoreId store, std::span<const SliceQuery> queries,
                                  Arena& arena) = 0;

  /// In order, across all shards.
  virtual std::vector<Bytes> keys(StoreId store, const KeyQuery& query, Arena& arena) = 0;

  virtual void mutate(StoreId store, const Mutation& mutation, ChangeId change) = 0;

  /// Adds distinct cells that another writer may be adding too, waiting for its outcome. If any
  /// exists, adds none and returns false. All writers claim in one order, so none deadlocks.
  virtual bool claim(StoreId store, std::span<const Entry> entries, ChangeId change) = 0;

  /// Locks those of the cells that exist until the transaction ends, in one order for all
  /// writers.
  virtual void lock(StoreId store, std::span<const Lock> locks) = 0;
};

/// Store::read for one query.
inline Slice read_slice(Store& store, StoreId id, const SliceQuery& query, Arena& arena) {
  return store.read(id, {&query, 1}, arena)[0];
}

/// For implementations: throws if a key or column of `entries` is too long.
void check_name_sizes(std::span<const Entry> entries);

}  // namespace metagraph::kcv
