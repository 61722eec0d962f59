// The cells that a plan would change, and the steps that change them.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/graph/change_log.h"
#include "metagraph/kcv/store.h"

namespace metagraph::graph {

/// All the bytes that it is given must live in the arena.
class WriteSet {
 public:
  explicit WriteSet(Arena& arena) : arena_(arena) {}

  /// Whether another writer could be adding the same cell.
  enum class Contested : bool { No, Yes };

  /// Erases a cell that was read as `before`. It must not have been added yet.
  void erase(kcv::StoreId store, Bytes key, const kcv::Cell& before);
  /// Adds a cell, or replaces one that was passed to erase().
  void add(kcv::StoreId store, const kcv::Entry& entry, Contested contested);
  /// Of the edgestore. Of several for one cell, the strongest counts.
  void lock(const kcv::Address& at, kcv::LockMode mode) { locks_.push_back({at, mode}); }

  bool empty() const;
  /// Whether it needs a record all to itself, which even writers that only link would prevent.
  bool excludes_linkers() const;

  // A writer takes these steps in order, and checks its reads after the first.

  void take_locks(kcv::Store& store);
  /// Adds the contested cells. If another writer has added one, leaves none and returns false.
  bool claim(kcv::Store& store, kcv::ChangeId change) const;
  /// Makes the claimed cells that have a history name another change.
  void renumber_claims(kcv::Store& store, kcv::ChangeId change) const;
  /// Writes the rest, and logs it as `logged` with the before-images added. It waits for nobody.
  /// A change without events is not logged, and history takes its cells to have always been there.
  void write(kcv::Store& store, kcv::ChangeId change, LoggedChange logged) const;

 private:
  struct Existing {
    kcv::Cell before;
    std::optional<Bytes> replacement;
  };
  struct Changes {
    std::map<kcv::Address, Existing> existing;
    std::vector<kcv::Entry> added;
    std::vector<kcv::Entry> claimed;
  };

  const Changes& changes(kcv::StoreId store) const {
    return changes_[static_cast<std::size_t>(store)];
  }
  Changes& changes(kcv::StoreId store) { return changes_[static_cast<std::size_t>(store)]; }

  Arena& arena_;
  std::array<Changes, kcv::kCatalogStores.size()> changes_;
  std::vector<kcv::Lock> locks_;
};

}  // namespace metagraph::graph
