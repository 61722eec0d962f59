// Remembers what a plan read, so that a writer can check it again once it holds its locks.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "metagraph/kcv/store.h"

namespace metagraph::kcv {

class ReadSet {
 public:
  ReadSet(Store& store, Arena& arena) : store_(store), arena_(arena) {}

  /// Store::read. The bytes of `queries` must live as long as this object.
  std::vector<Slice> read(StoreId store, std::span<const SliceQuery> queries);

  /// Drops those reads that found nothing and whose key `may_forget` accepts.
  void forget_empty(StoreId store, const std::function<bool(Bytes key)>& may_forget);

  /// Reads everything again, and tells whether every slice, empty ones included, is as it was.
  bool still_holds() const;

 private:
  struct Reads {
    std::vector<SliceQuery> queries;
    std::vector<Slice> answers;
  };

  Store& store_;
  Arena& arena_;
  std::array<Reads, kAllStores.size()> reads_;
};

}  // namespace metagraph::kcv
