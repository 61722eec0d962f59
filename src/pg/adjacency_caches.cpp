#include "metagraph/pg/adjacency_caches.h"

#include <list>

#include "metagraph/pg/settings.h"
#include "metagraph/pg/transaction.h"
#include "metagraph/traversal/adjacency_cache.h"

namespace metagraph::pg {
namespace {

// An open transaction's changes, and all those since an old snapshot that is still held, lie unseen
// among the pending ones. Passing so many takes about as long as a small walk through the store.
constexpr std::size_t kMostUnseenRows = 500;

struct Entry {
  Oid fence;  // Another in a tenant that is made again or restored, even with the same log.
  std::string types_version;
  traversal::AdjacencyCache cache;
};

using Entries = std::list<Entry>;

// The one that was used last comes first.
Entries& kept() {
  static auto* const entries = new Entries;
  return *entries;
}

void keep_within_budget() {
  std::size_t total = 0;
  kept().remove_if([&](Entry& entry) {
    const std::size_t size = entry.cache.memory().size();
    const bool fits = total + size <= cache_size();
    if (fits) total += size;
    return !fits;
  });
}

// Out of the list while it is in use, so that an error or a cancel frees it.
Entries take_entry(const TableSession& session) {
  Entries taken;
  const auto found = std::ranges::find(kept(), session.tenant().fence, &Entry::fence);
  if (found != kept().end()) taken.splice(taken.end(), kept(), found);
  if (taken.empty() || taken.front().types_version != session.types_version()) {
    taken.clear();
    taken.push_back({session.tenant().fence, std::string(session.types_version())});
  }
  return taken;
}

}  // namespace

void with_cached_adjacency(TableSession& session,
                           const std::function<void(traversal::Adjacency&)>& work) {
  traversal::Adjacency* cached = nullptr;
  Entries taken;
  // SERIALIZABLE must see which cells are read, and reading the log conflicts with every writer.
  // Positions that may be rolled back could be given again, to other changes.
  if (cache_size() > 0 && !IsolationIsSerializable() && !this_transaction().has_numbered) {
    taken = take_entry(session);
    session.tables().unless_cluttered(
        kMostUnseenRows, [&] { cached = taken.front().cache.as_shown_by(session.store()); });
  }
  std::optional<traversal::Adjacency> empty;
  work(cached != nullptr ? *cached : empty.emplace());
  for (Entry& entry : taken) entry.cache.memory().leave_budget();
  kept().splice(kept().begin(), taken);
  keep_within_budget();
}

}  // namespace metagraph::pg
