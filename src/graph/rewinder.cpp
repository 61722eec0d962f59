#include "metagraph/graph/rewinder.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/cells.h"

namespace metagraph::graph {

Rewinder::Rewinder(kcv::Store& store, std::span<const kcv::SliceQuery> queries, Arena& arena)
    : store_(store), arena_(arena) {
  std::vector<kcv::SliceQuery> both;
  for (const kcv::SliceQuery& query : queries) {
    both.push_back({query.key, query.start, query.end});
    both.push_back(tombstone_query(query, arena));
  }
  const std::vector<kcv::Slice> slices = store.read(kcv::StoreId::Edges, both, arena);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    const kcv::SliceQuery& query = queries[i / 2];
    const Bytes key = slices[i].empty() ? Bytes() : arena.copy(query.key);
    for (const kcv::Cell& cell : slices[i]) {
      checkpoint();
      if (kind_of(cell.column) != CellKind::Tombstone) {
        waiting_[cell.change][{key, cell.column}] = cell;
      } else if (const Bytes erased = erased_column(cell.column);
                 erased >= query.start && erased < query.end) {
        waiting_[cell.change].try_emplace({key, erased});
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
  for (const Version& image : step.change ? std::span(step.change->before) : std::span<Version>()) {
    checkpoint();
    const auto followed = cells.find(image.address());
    if (followed == cells.end() || image.cell.change == 0) continue;
    if (image.cell.change >= id) throw_damaged(cat("change ", id, " overwrote a later one"));
    const kcv::Address& at = followed->first;
    const kcv::Cell cell{at.column, arena_.copy(image.cell.value), image.cell.change};
    waiting_[cell.change][at] = cell;
    step.before.push_back({at.key, cell});
  }
  step.after = keep();
  return step;
}

std::vector<Version> Rewinder::keep() {
  std::vector<Version> written;
  for (const auto& [at, cell] : waiting_.begin()->second) {
    if (cell) written.push_back({at.key, *cell});
  }
  waiting_.erase(waiting_.begin());
  return written;
}

}  // namespace metagraph::graph
