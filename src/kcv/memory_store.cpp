#include "metagraph/kcv/memory_store.h"

#include <algorithm>

namespace metagraph::kcv {

std::vector<Slice> MemoryStore::read(StoreId store, std::span<const SliceQuery> queries,
                                     Arena& arena) {
  std::vector<Slice> slices;
  slices.reserve(queries.size());
  for (const SliceQuery& query : queries) {
    auto& found = arena.make<std::pmr::vector<Cell>>(&arena);
    for (auto cell = cells(store).lower_bound(Name(query.key, query.start));
         cell != cells(store).end() && found.size() < query.limit; ++cell) {
      const auto& [name, content] = *cell;
      if (name.first != query.key || name.second >= query.end) break;
      const Bytes column = arena.copy(name.second);
      found.push_back(query.columns_only ? Cell{column}
                                         : Cell{column, arena.copy(content.value), content.change});
    }
    slices.emplace_back(found);
  }
  return slices;
}

std::vector<Bytes> MemoryStore::keys(StoreId store, const KeyQuery& query, Arena& arena) {
  std::vector<Bytes> found;
  for (auto cell = cells(store).lower_bound(Name(query.start, ""));
       cell != cells(store).end() && found.size() < query.limit; ++cell) {
    const auto& [key, column] = cell->first;
    if (key >= query.end) break;
    if (column < query.column_start || column >= query.column_end) continue;
    if (found.empty() || found.back() != key) found.push_back(arena.copy(key));
  }
  return found;
}

void MemoryStore::mutate(StoreId store, const Mutation& mutation, ChangeId change) {
  check_name_sizes(mutation.put);
  check_name_sizes(mutation.added);
  for (const Address& at : mutation.erased) cells(store).erase(Name(at.key, at.column));
  for (const Entry& entry : mutation.put) {
    cells(store)[Name(entry.at.key, entry.at.column)] = {std::string(entry.value), change};
  }
  for (const Entry& entry : mutation.added) {
    const Content content{std::string(entry.value), change};
    if (!cells(store).emplace(Name(entry.at.key, entry.at.column), content).second) {
      throw_damaged("a cell that was to be added exists already");
    }
  }
}

bool MemoryStore::claim(StoreId store, std::span<const Entry> entries, ChangeId change) {
  check_name_sizes(entries);
  const bool taken = std::any_of(entries.begin(), entries.end(), [&](const Entry& entry) {
    return cells(store).contains(Name(entry.at.key, entry.at.column));
  });
  if (!taken) mutate(store, {.added = {entries.begin(), entries.end()}}, change);
  return !taken;
}

std::size_t MemoryStore::cell_count(StoreId store) const {
  return stores_[static_cast<std::size_t>(store)].size();
}

}  // namespace metagraph::kcv
