// Which shard holds a key.
#pragma once

#include "metagraph/base/bytes.h"
#include "metagraph/kcv/store.h"

namespace metagraph::kcv {

constexpr int kMaxShards = 256;

/// The log and the system properties are not sharded, because they are read in key order.
constexpr bool is_sharded(StoreId store) {
  return store == StoreId::Edges || store == StoreId::Index;
}

/// From 0 to `count` - 1. Going from n to n + 1 shards moves one key in n + 1, all of them to the
/// new shard. This function is part of the storage format.
int shard_of(Bytes key, int count);

}  // namespace metagraph::kcv
