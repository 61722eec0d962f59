// A call of a store, packed for the way to another node. It is never stored, and both ends must be
// of one release.
#pragma once

#include <string>
#include <vector>

#include "metagraph/kcv/shards.h"
#include "metagraph/kcv/store.h"

namespace metagraph::pg {

/// What it unpacks points into the packed bytes.
struct StoreRequest {
  enum class Kind : std::uint8_t { Read, ReadLatest, Mutate, Claim, Lock };

  Kind kind = Kind::Read;
  kcv::StoreId store = kcv::StoreId::Edges;
  kcv::ShardMap map;
  kcv::ChangeId change = 0;
  int lock_timeout = 0;  ///< In milliseconds, like the next. Zero is no limit.
  int patience = 0;      ///< For all the waits of Kind::Lock together.
  std::span<const kcv::SliceQuery> queries;
  std::span<const kcv::Address> erased;
  std::span<const kcv::Entry> put;
  std::span<const kcv::Entry> added;  ///< Or claimed.
  std::span<const kcv::Lock> locks;

  std::string packed() const;
  /// Throws Code::DamagedData.
  static StoreRequest unpack(Bytes packed, Arena& arena);
};

std::string pack_slices(std::span<const kcv::Slice> slices);
std::vector<kcv::Slice> unpack_slices(Bytes packed, Arena& arena);

}  // namespace metagraph::pg
