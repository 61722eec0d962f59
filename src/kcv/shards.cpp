#include "metagraph/kcv/shards.h"

#include <cstdint>

#include "metagraph/base/hash.h"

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

}  // namespace metagraph::kcv
