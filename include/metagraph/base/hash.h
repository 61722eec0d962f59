// The hash that the storage format is defined by. It must never change.
#pragma once

#include <cstdint>

#include "metagraph/base/bytes.h"

namespace metagraph {

struct Digest {
  std::uint64_t low;
  std::uint64_t high;
};

/// SipHash-2-4 with 128 bits of output, under the key 00 01 ... 0f.
Digest stable_hash(Bytes bytes);

/// Its 16 bytes as they are stored: the low half and then the high half, ordered.
void put_hash(std::string& out, Bytes bytes);

}  // namespace metagraph
