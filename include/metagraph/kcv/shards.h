// Which shard holds a key.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "metagraph/base/bytes.h"
#include "metagraph/kcv/store.h"

namespace metagraph::kcv {

constexpr int kMaxShards = 256;

/// The log and the system properties are not sharded, because they are read in key order.
constexpr bool is_sharded(StoreId store) {
  return store == StoreId::Edges || store == StoreId::Index || store == StoreId::Named;
}

/// From 0 to `count` - 1. Going from n to n + 1 shards moves one key in n + 1, all of them to the
/// new shard. This function is part of the storage format.
int shard_of(Bytes key, int count);

/// Throws Code::BadRequest unless a tenant can have so many.
void check_shard_count(int count);

/// A place among the cells of the sharded stores, which are in order of store, key and column.
struct Cursor {
  StoreId store = StoreId::Edges;
  std::string key;
  std::string column;

  Address address() const { return {key, column}; }
  bool operator==(const Cursor&) const = default;
};

/// Where the cells are. While they move, those below the cursor are placed by `next_count` and the
/// others by `count`, so even a key with a million cells moves a little at a time.
struct ShardMap {
  int count = 1;
  int next_count = count;
  Cursor cursor;

  bool is_moving() const { return next_count != count; }
  /// The first of the old shards that cells leave.
  int first_source() const { return next_count < count ? next_count : 0; }
  /// How many shards of the store may hold cells.
  int shards_in_use(StoreId store) const {
    return is_sharded(store) ? std::max(count, next_count) : 1;
  }
  int shard_of(StoreId store, const Address& at) const;
  /// The column from which the query's cells lie in another shard than its start, if there is one.
  std::optional<Bytes> split_column(StoreId store, const SliceQuery& query) const;

  bool operator==(const ShardMap&) const = default;
};

}  // namespace metagraph::kcv
