// Remembers what a plan read, so that a writer can check it again once it holds its locks.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "metagraph/kcv/store.h"

namespace metagraph::kcv {

class ReadSet {
 public:
  /// Tells whether a cell that has been rewritten is still the same to the plan.
  using Equivalence = std::function<bool(Bytes key, const Cell& planned, const Cell& latest)>;

  ReadSet(Store& store, Arena& arena, Equivalence equivalent = {})
      : store_(store), arena_(arena), equivalent_(std::move(equivalent)) {}

  bool empty() const;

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
  Equivalence equivalent_;
  std::array<Reads, kCatalogStores.size()> reads_;
};

}  // namespace metagraph::kcv
