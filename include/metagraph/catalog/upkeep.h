// What a tenant's administrators have asked the worker for, and how far it has got.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "metagraph/kcv/store.h"

namespace metagraph::catalog {

/// Each value has a cell of its own, so that writers of different ones do not meet.
class Upkeep {
 public:
  enum Item : std::uint8_t {
    Retention,     ///< In microseconds.
    SplitSize,     ///< In bytes.
    TargetShards,  ///< It stays set once it is reached.
    CellsToVisit,  ///< An estimate, for the move under way.
    CellsVisited,
    PausedByWriter,  ///< Set if the last step could not get the fence.
    ItemCount
  };

  explicit Upkeep(kcv::Store& store);

  std::optional<std::int64_t> operator[](Item item) const { return values_[item]; }
  /// Writes nothing if it has that value.
  void set(Item item, std::optional<std::int64_t> value);

 private:
  kcv::Store& store_;
  std::array<std::optional<std::int64_t>, ItemCount> values_;
};

}  // namespace metagraph::catalog
