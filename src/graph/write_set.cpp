#include "metagraph/graph/write_set.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/graph/cells.h"

namespace metagraph::graph {

using kcv::StoreId;

void WriteSet::erase(StoreId store, Bytes key, const kcv::Cell& before) {
  changes(store).existing[{key, before.column}] = {before, std::nullopt};
}

void WriteSet::add(StoreId store, const kcv::Entry& entry, Contested contested) {
  Changes& in_store = changes(store);
  if (const auto found = in_store.existing.find(entry.at); found != in_store.existing.end()) {
    if (found->second.before.value == entry.value) {
      in_store.existing.erase(found);
    } else {
      found->second.replacement = entry.value;
    }
  } else {
    (contested == Contested::Yes ? in_store.claimed : in_store.added).push_back(entry);
  }
}

bool WriteSet::empty() const {
  return std::ranges::all_of(changes_, [](const Changes& in_store) {
    return in_store.existing.empty() && in_store.added.empty() && in_store.claimed.empty();
  });
}

bool WriteSet::excludes_linkers() const {
  return std::ranges::any_of(locks_, [](const kcv::Lock& lock) {
    return lock.mode == kcv::LockMode::Exclusive && kind_of(lock.at.column) == CellKind::Record;
  });
}

// Two writers that each took a weak lock first would deadlock on the strong one.
void WriteSet::take_locks(kcv::Store& store) {
  std::ranges::stable_sort(locks_, [](const kcv::Lock& a, const kcv::Lock& b) {
    checkpoint();
    return std::tie(a.at, b.mode) < std::tie(b.at, a.mode);
  });
  const auto same_cell = [](const kcv::Lock& a, const kcv::Lock& b) { return a.at == b.at; };
  locks_.erase(std::unique(locks_.begin(), locks_.end(), same_cell), locks_.end());
  store.lock(StoreId::Edges, locks_);
}

bool WriteSet::claim(kcv::Store& store, kcv::ChangeId change) const {
  const std::vector<kcv::Entry>& edges = changes(StoreId::Edges).claimed;
  if (!store.claim(StoreId::Edges, edges, change)) return false;
  if (store.claim(StoreId::Index, changes(StoreId::Index).claimed, change)) return true;
  kcv::Mutation undo;
  for (const kcv::Entry& entry : edges) undo.erased.push_back(entry.at);
  store.mutate(StoreId::Edges, undo, change);
  return false;
}

void WriteSet::renumber_claims(kcv::Store& store, kcv::ChangeId change) const {
  store.mutate(StoreId::Edges, {.put = changes(StoreId::Edges).claimed}, change);
}

void WriteSet::write(kcv::Store& store, kcv::ChangeId change, LoggedChange logged) const {
  for (const kcv::Entry& entry : changes(StoreId::Edges).claimed) {
    if (kind_of(entry.at.column) == CellKind::ActiveEdge) {
      logged.before.push_back({entry.at.key, {entry.at.column}});
    }
  }
  for (const StoreId id : {StoreId::Edges, StoreId::Index, StoreId::System}) {
    kcv::Mutation mutation{.added = changes(id).added};
    for (const auto& [at, existing] : changes(id).existing) {
      checkpoint();
      if (existing.replacement) {
        mutation.put.push_back({at, *existing.replacement});
      } else {
        mutation.erased.push_back(at);
      }
      if (id != StoreId::Edges) continue;
      logged.before.push_back({at.key, existing.before});
      if (!existing.replacement) mutation.added.push_back({tombstone_address(at, change, arena_)});
    }
    store.mutate(id, mutation, change);
  }
  if (!logged.events.empty()) log_change(store, change, logged);
}

}  // namespace metagraph::graph
