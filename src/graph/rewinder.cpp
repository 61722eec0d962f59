#include "metagraph/graph/rewinder.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/cells.h"

namespace metagraph::graph {

Rewinder::Rewinder(kcv::Store& store, std::span<const kcv::SliceQuery> queries, Arena& arena)
    : store_(store) {
  Arena scratch;
  std::vector<kcv::SliceQuery> both;
  for (const kcv::SliceQuery& query : queries) {
    both.push_back({query.key, query.start, query.end});
    both.push_back(tombstone_query(query, scratch));
  }
  const std::vector<kcv::Slice> slices = store.read(kcv::StoreId::Edges, both, scratch);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    const kcv::SliceQuery& query = queries[i / 2];
    const Bytes key = slices[i].empty() ? Bytes() : arena.copy(query.key);
    for (const kcv::Cell& cell : slices[i]) {
      checkpoint();
      if (kind_of(cell.column) != CellKind::Tombstone) {
        waiting_[cell.change][{key, arena.copy(cell.column)}] = cell.value;
      } else if (const Bytes erased = erased_column(cell.column);
                 erased >= query.start && erased < query.end) {
        waiting_[cell.change].try_emplace({key, arena.copy(erased)});
      }
    }
  }
}

std::vector<kcv::ChangeId> Rewinder::known_changes() const {
  std::vector<kcv::ChangeId> ids;
  for (const auto& [id, cells] : waiting_) ids.push_back(id);
  return ids;
}

Step Rewinder::undo(Arena& scratch) {
  const auto& [id, cells] = *waiting_.begin();
  Step step{find_change(store_, id, ChangeParts::All, scratch)};
  if (step.change && step.change->origin == Origin::Raw) step.change.reset();
  for (const Version& image : step.change ? std::span(step.change->before) : std::span<Version>()) {
    checkpoint();
    const auto followed = cells.find(image.address());
    if (followed == cells.end() || image.cell.change == 0) continue;
    if (image.cell.change >= id) throw_damaged(cat("change ", id, " overwrote a later one"));
    waiting_[image.cell.change][followed->first] = image.cell.value;
    step.before.push_back(image);
  }
  step.after = keep(scratch);
  return step;
}

std::vector<Version> Rewinder::keep(Arena& arena) {
  const auto& [id, cells] = *waiting_.begin();
  std::vector<Version> written;
  for (const auto& [at, value] : cells) {
    if (value) written.push_back({at.key, {at.column, arena.copy(*value), id}});
  }
  waiting_.erase(waiting_.begin());
  return written;
}

}  // namespace metagraph::graph
