// Stores that users make for data of their own, such as a JanusGraph. The catalog never reads them.
//
// They share the tables of StoreId::Named, under a prefix each. Their keys and columns may have any
// length: a long one is stored as its start and a hash, and its rest goes into the value.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "metagraph/kcv/store.h"

namespace metagraph::kcv {

/// Its functions mean the same as Store's. past_the_end() is past names of any length.
class NamedStore {
 public:
  /// Of a key or column, so much is stored as it is.
  static constexpr std::size_t kKeptSize = 512;

  static std::optional<NamedStore> find(Store& store, Bytes name);
  static std::vector<std::string> names(Store& store);
  /// Returns false if the name is taken. No other store may ever have had that `id`.
  static bool create(Store& store, Bytes name, ChangeId id);
  /// The cell in StoreId::System whose removal drops it.
  static Address listing(Bytes name);

  /// What the stored keys of this store, and of no other, start with.
  const std::string& prefix() const { return prefix_; }

  std::vector<Slice> read(std::span<const SliceQuery> queries, Arena& arena);
  /// It may also give keys with no cell in the range, if a bound of the columns is long.
  std::vector<Bytes> keys(const KeyQuery& query, Arena& arena);
  /// All writers take their cells in one order, so none deadlocks. `catch_up` must let the store
  /// see what the writers for which this one has waited have committed.
  void mutate(const Mutation& mutation, const std::function<void()>& catch_up);

 private:
  NamedStore(Store& store, Bytes prefix) : store_(&store), prefix_(prefix) {}

  Bytes prefixed(Bytes key, Arena& arena) const;
  Address stored(const Address& at, Arena& arena) const;
  Bytes whole_key(Bytes stored_key, Arena& arena);

  Store* store_;
  std::string prefix_;
};

}  // namespace metagraph::kcv
