#include "metagraph/catalog/tagging_trail.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/graph/cells.h"

namespace metagraph::catalog {

using graph::TagId;
using kcv::StoreId;

TaggingTrail::TaggingTrail(kcv::Store& store, const std::set<TagId>& tags) {
  std::vector<kcv::SliceQuery> queries;
  for (const TagId& tag : tags) {
    checkpoint();
    queries.push_back(
        graph::one_cell(graph::holding_address(graph::Holding::direct(tag), arena_), arena_));
  }
  Arena scratch;
  const std::vector<kcv::Slice> slices = store.read(StoreId::Edges, queries, scratch);
  auto slice = slices.begin();
  for (const TagId& tag : tags) {
    values_[tag] = slice->empty() ? Bytes() : slice->front().value;
    ++slice;
  }
  rewinder_.emplace(store, queries, arena_);
}

void TaggingTrail::undo() {
  Arena scratch;
  const graph::Step step = rewinder_->undo(scratch);
  for (const graph::Version& version : step.after)
    values_[graph::decode_tag_column(version.cell.column)].clear();
  for (const graph::Version& version : step.before) {
    values_[graph::decode_tag_column(version.cell.column)] = version.cell.value;
  }
}

TaggingTrail::SidesByTag TaggingTrail::around(kcv::ChangeId id,
                                              std::span<const graph::Event> events, Arena& arena) {
  SidesByTag found;
  for (const graph::Event& event : events) {
    if (event.is_about_tag() && values_.contains(event.tag)) found.try_emplace(event.tag);
  }
  const auto note = [&](std::optional<graph::Tagging> Sides::*side) {
    for (auto& [tag, sides] : found) {
      checkpoint();
      const std::string& value = values_[tag];
      if (!value.empty()) sides.*side = graph::decode_tagging(tag, arena.copy(value));
    }
  };
  if (found.empty()) return found;
  while (!rewinder_->done() && rewinder_->change_at_hand() > id) undo();
  note(&Sides::after);
  if (!rewinder_->done() && rewinder_->change_at_hand() == id) undo();
  note(&Sides::before);
  return found;
}

std::set<TagId> tags_ever_held(kcv::Store& store, const graph::VertexId& holder) {
  Arena arena;
  const kcv::SliceQuery held = graph::holdings_query(holder, arena);
  std::set<TagId> tags;
  for (const kcv::Slice slice :
       store.read(StoreId::Edges, std::array{held, graph::tombstone_query(held, arena)}, arena)) {
    for (const kcv::Cell& cell : slice) {
      checkpoint();
      const bool is_erased = graph::kind_of(cell.column) == graph::CellKind::Tombstone;
      const Bytes column = is_erased ? graph::erased_column(cell.column) : cell.column;
      if (graph::kind_of(column) == graph::CellKind::Tag)
        tags.insert(graph::decode_tag_column(column));
    }
  }
  return tags;
}

}  // namespace metagraph::catalog
