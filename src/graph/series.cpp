#include "metagraph/graph/series.h"

#include "metagraph/graph/change_log.h"

namespace metagraph::graph {
namespace {

// Under a change's key, followed by the id of the other change.
constexpr Bytes kFirstChange = "p";
constexpr Bytes kLaterChanges = "s";

kcv::Entry pointer(kcv::ChangeId from, Bytes kind, kcv::ChangeId to, Arena& arena) {
  std::string column(kind);
  put_ordered(column, static_cast<std::uint64_t>(to));
  return {{change_key(from, arena), arena.copy(column)}};
}

std::vector<kcv::ChangeId> follow(kcv::Store& store, kcv::ChangeId from, Bytes kind) {
  Arena arena;
  const kcv::SliceQuery query{change_key(from, arena), kind, kcv::past_prefix(kind, arena)};
  std::vector<kcv::ChangeId> ids;
  for (const kcv::Cell& cell : kcv::read_slice(store, kcv::StoreId::Log, query, arena)) {
    ids.push_back(static_cast<kcv::ChangeId>(ByteReader(cell.column.substr(1)).ordered()));
  }
  return ids;
}

}  // namespace

void Series::add(kcv::Store& store, std::optional<kcv::ChangeId> id) {
  if (!first_ || !id) {
    if (id) first_ = id;
    return;
  }
  Arena arena;
  store.mutate(kcv::StoreId::Log,
               {.added = {pointer(*first_, kLaterChanges, *id, arena),
                          pointer(*id, kFirstChange, *first_, arena)}},
               *id);
}

std::vector<kcv::ChangeId> series_of(kcv::Store& store, kcv::ChangeId id) {
  const std::vector<kcv::ChangeId> earlier = follow(store, id, kFirstChange);
  const kcv::ChangeId first = earlier.empty() ? id : earlier.front();
  std::vector<kcv::ChangeId> ids = follow(store, first, kLaterChanges);
  ids.insert(ids.begin(), first);
  return ids;
}

}  // namespace metagraph::graph
