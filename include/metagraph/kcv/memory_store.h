// A store in memory, on which the rooms above the server are tested.
#pragma once

#include <array>
#include <map>
#include <string>
#include <utility>

#include "metagraph/kcv/store.h"

namespace metagraph::kcv {

/// For one thread, so locking does nothing. A copy is a snapshot.
class MemoryStore final : public Store {
 public:
  std::vector<Slice> read(StoreId store, std::span<const SliceQuery> queries,
                          Arena& arena) override;
  std::vector<Bytes> keys(StoreId store, const KeyQuery& query, Arena& arena) override;
  void mutate(StoreId store, const Mutation& mutation, ChangeId change) override;
  bool claim(StoreId store, std::span<const Entry> entries, ChangeId change) override;
  void lock(StoreId /*store*/, std::span<const Lock> /*locks*/) override {}

  std::size_t cell_count(StoreId store) const;

 private:
  using Name = std::pair<std::string, std::string>;
  struct Content {
    std::string value;
    ChangeId change = 0;
  };
  using Cells = std::map<Name, Content>;

  Cells& cells(StoreId store) { return stores_[static_cast<std::size_t>(store)]; }

  std::array<Cells, static_cast<std::size_t>(StoreId::Named) + 1> stores_;
};

}  // namespace metagraph::kcv
