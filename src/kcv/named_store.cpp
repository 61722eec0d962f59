#include "metagraph/kcv/named_store.h"

#include <algorithm>
#include <set>

#include "metagraph/base/hash.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::kcv {
namespace {

constexpr Bytes kListKey = "stores";
constexpr std::size_t kKept = NamedStore::kKeptSize;

// A name is long exactly if its stored form is. Long names with one start are stored next to each
// other, but in no order: they form a group.
bool is_long(Bytes name) { return name.size() > kKept; }
Bytes start_of(Bytes name) { return name.substr(0, kKept); }
Bytes rest_of(Bytes name) { return name.substr(start_of(name).size()); }

Bytes shortened(Bytes name, Arena& arena) {
  if (!is_long(name)) return name;
  const auto hash = stable_hash(name);
  std::string stored(start_of(name));
  // Not put_hash(): these halves are stored in the other order.
  put_ordered(stored, hash.high);
  put_ordered(stored, hash.low);
  return arena.copy(stored);
}

// A bound for stored names that leaves out none of those below `end`.
Bytes widened(Bytes end, Arena& arena) {
  return is_long(end) ? past_prefix(start_of(end), arena) : end;
}

bool lies_within(Bytes name, Bytes start, Bytes end) {
  return start <= name && (name < end || end == past_the_end());
}

Slice restored(const SliceQuery& query, Slice stored, Arena& arena) {
  const auto is_changed = [](const Cell& cell) { return is_long(cell.column); };
  if (!is_long(query.key) && !is_long(query.start) && !is_long(query.end) &&
      std::ranges::none_of(stored, is_changed)) {
    return stored.first(std::min<std::size_t>(stored.size(), query.limit));
  }
  auto& cells = arena.make<std::pmr::vector<Cell>>(&arena);
  for (Cell cell : stored) {
    checkpoint();
    ByteReader value(cell.value);
    if (is_long(query.key)) value.sized();
    if (is_long(cell.column)) cell.column = arena.copy(cat(start_of(cell.column), value.sized()));
    cell.value = value.rest();
    if (lies_within(cell.column, query.start, query.end)) cells.push_back(cell);
  }
  std::ranges::sort(cells, {}, &Cell::column);
  return Slice(cells).first(std::min<std::size_t>(cells.size(), query.limit));
}

}  // namespace

Address NamedStore::listing(Bytes name) { return {kListKey, name}; }

std::optional<NamedStore> NamedStore::find(Store& store, Bytes name) {
  Arena arena;
  const Slice found = read_slice(store, StoreId::System, {kListKey, name, cat(name, '\0')}, arena);
  if (found.empty()) return std::nullopt;
  return NamedStore(store, found[0].value);
}

std::vector<std::string> NamedStore::names(Store& store) {
  Arena arena;
  std::vector<std::string> all;
  for (const Cell& cell :
       read_slice(store, StoreId::System, {kListKey, {}, past_the_end()}, arena)) {
    all.emplace_back(cell.column);
  }
  return all;
}

bool NamedStore::create(Store& store, Bytes name, ChangeId id) {
  std::string prefix;  // No varint is the start of another.
  put_varint(prefix, static_cast<std::uint64_t>(id));
  const Entry entry{listing(name), prefix};
  return store.claim(StoreId::System, {&entry, 1}, id);
}

Bytes NamedStore::prefixed(Bytes key, Arena& arena) const {
  return key == past_the_end() ? past_prefix(prefix_, arena) : arena.copy(cat(prefix_, key));
}

Address NamedStore::stored(const Address& at, Arena& arena) const {
  return {prefixed(shortened(at.key, arena), arena), shortened(at.column, arena)};
}

std::vector<Slice> NamedStore::read(std::span<const SliceQuery> queries, Arena& arena) {
  std::vector<SliceQuery> wider;
  for (const SliceQuery& query : queries) {
    // Any number of cells in the group of a long start may turn out to lie before it.
    wider.push_back({stored({query.key}, arena).key, start_of(query.start),
                     widened(query.end, arena), is_long(query.start) ? kNoLimit : query.limit});
  }
  std::vector<Slice> slices = store_->read(StoreId::Named, wider, arena);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (!slices[i].empty() && slices[i].size() == wider[i].limit &&
        is_long(slices[i].back().column)) {
      const Bytes past_group = widened(slices[i].back().column, arena);
      slices[i] =
          read_slice(*store_, StoreId::Named, {wider[i].key, wider[i].start, past_group}, arena);
    }
    slices[i] = restored(queries[i], slices[i], arena);
  }
  return slices;
}

Bytes NamedStore::whole_key(Bytes stored_key, Arena& arena) {
  const Bytes key = stored_key.substr(prefix_.size());
  if (!is_long(key)) return key;
  const Slice first =
      read_slice(*store_, StoreId::Named, {stored_key, {}, past_the_end(), 1}, arena);
  if (first.empty()) throw_damaged("a key has no cell");
  return arena.copy(cat(start_of(key), ByteReader(first[0].value).sized()));
}

std::vector<Bytes> NamedStore::keys(const KeyQuery& query, Arena& arena) {
  KeyQuery page{prefixed(start_of(query.start), arena), prefixed(widened(query.end, arena), arena),
                start_of(query.column_start), widened(query.column_end, arena), query.limit};
  std::vector<Bytes> found;
  while (found.size() < query.limit) {
    std::vector<Bytes> stored_keys = store_->keys(StoreId::Named, page, arena);
    const bool is_last = stored_keys.size() < page.limit;
    if (!is_last) {
      const Bytes last = stored_keys.back().substr(prefix_.size());
      const Bytes next =
          prefixed(is_long(last) ? widened(last, arena) : arena.copy(cat(last, '\0')), arena);
      if (is_long(last)) {
        stored_keys = store_->keys(StoreId::Named,
                                   {page.start, next, page.column_start, page.column_end}, arena);
      }
      page.start = next;
    }
    for (const Bytes stored_key : stored_keys) {
      const Bytes key = whole_key(stored_key, arena);
      if (lies_within(key, query.start, query.end)) found.push_back(key);
    }
    if (is_last) break;
  }
  std::ranges::sort(found);
  found.resize(std::min<std::size_t>(found.size(), query.limit));
  return found;
}

// Only a write can lock a cell that may be absent. So what is to be erased is first written too,
// and every lock is taken in that one ordered pass.
void NamedStore::mutate(const Mutation& mutation, const std::function<void()>& catch_up) {
  Arena arena;
  Mutation writes;
  std::set<Address> erased;
  for (const Address& at : mutation.erased) {
    checkpoint();
    writes.put.push_back({stored(at, arena), {}});
    erased.insert(writes.put.back().at);
  }
  for (const auto* entries : {&mutation.put, &mutation.added}) {
    for (const auto& [at, value] : *entries) {
      checkpoint();
      std::string rests;
      if (is_long(at.key)) put_sized(rests, rest_of(at.key));
      if (is_long(at.column)) put_sized(rests, rest_of(at.column));
      writes.put.push_back(
          {stored(at, arena), rests.empty() ? value : arena.copy(cat(rests, value))});
      erased.erase(writes.put.back().at);
    }
  }
  store_->mutate(StoreId::Named, writes, 0);
  if (erased.empty()) return;
  catch_up();
  store_->mutate(StoreId::Named, {.erased = {erased.begin(), erased.end()}}, 0);
}

}  // namespace metagraph::kcv
