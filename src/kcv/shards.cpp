#include "metagraph/kcv/shards.h"

#include <cstdint>
#include <utility>

#include "metagraph/base/error.h"
#include "metagraph/base/hash.h"
#include "metagraph/base/text.h"

namespace metagraph::kcv {

// Lamping and Veach's jump consistent hash, in integers so that no platform rounds differently.
int shard_of(Bytes key, int count) {
  if (count == 1) return 0;
  std::uint64_t state = stable_hash(key).low;
  std::uint64_t shard = 0;
  for (std::uint64_t next = 0; next < static_cast<std::uint64_t>(count);) {
    shard = next;
    state = state * 2862933555777941757U + 1;
    next = ((shard + 1) << 31U) / ((state >> 33U) + 1);
  }
  return static_cast<int>(shard);
}

void check_shard_count(int count) {
  if (count >= 1 && count <= kMaxShards) return;
  throw Error(Code::BadRequest, cat("a tenant has 1 to ", kMaxShards, " shards, not ", count));
}

int ShardMap::shard_of(StoreId store, const Address& at) const {
  if (!is_sharded(store)) return 0;
  const bool moved =
      is_moving() && std::pair(store, at) < std::pair(cursor.store, cursor.address());
  return kcv::shard_of(at.key, moved ? next_count : count);
}

std::optional<Bytes> ShardMap::split_column(StoreId store, const SliceQuery& query) const {
  if (is_moving() && store == cursor.store && query.key == cursor.key &&
      query.start < cursor.column && cursor.column < query.end) {
    return cursor.column;
  }
  return std::nullopt;
}

}  // namespace metagraph::kcv
