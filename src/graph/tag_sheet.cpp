#include "metagraph/graph/tag_sheet.h"

#include "metagraph/base/interrupt.h"

namespace metagraph::graph {

using kcv::LockMode;
using kcv::StoreId;

// A new vertex has no copies, and nor has a new tag. An imported guid may have been purged before.
bool TagSheet::may_be_stored(const Holding& holding) const {
  if (holding.is_direct()) {
    return !graph_.is_generated(holding.holder) &&
           (graph_.is_new(holding.holder) || !loaded_holders_.contains(holding.holder));
  }
  if (graph_.is_new(holding.holder) || loaded_holders_.contains(holding.holder)) return false;
  const auto source = cells_.find(Holding::direct(holding.tag));
  return source == cells_.end() || source->second.value.empty() ||
         !source->second.stored.value.empty();
}

void TagSheet::load(std::span<const Holding> holdings) {
  std::vector<State*> wanted;
  std::vector<kcv::SliceQuery> queries;
  for (const Holding& holding : holdings) {
    checkpoint();
    const auto [found, is_new] = cells_.try_emplace(holding);
    if (!is_new || !may_be_stored(holding)) continue;
    wanted.push_back(&found->second);
    queries.push_back(one_cell(holding_address(holding, arena_), arena_));
  }
  const std::vector<kcv::Slice> slices = graph_.reads().read(StoreId::Edges, queries);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    for (const kcv::Cell& stored : slices[i]) *wanted[i] = {stored, stored.value};
  }
}

TagSheet::State& TagSheet::cell(const Holding& holding) {
  if (const auto found = cells_.find(holding); found != cells_.end()) return found->second;
  load({&holding, 1});
  return cells_.at(holding);
}

std::optional<Tagging> TagSheet::tagging(const TagId& id) {
  const Bytes value = cell(Holding::direct(id)).value;
  return value.empty() ? std::nullopt : std::optional(decode_tagging(id, value));
}

void TagSheet::load_holders(std::span<const VertexId> holders) {
  std::vector<VertexId> wanted;
  std::vector<kcv::SliceQuery> queries;
  for (const VertexId& holder : holders) {
    checkpoint();
    if (graph_.is_new(holder) || !loaded_holders_.insert(holder).second) continue;
    wanted.push_back(holder);
    queries.push_back(holdings_query(holder, arena_));
  }
  const std::vector<kcv::Slice> slices = graph_.reads().read(StoreId::Edges, queries);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    for (const kcv::Cell& stored : slices[i]) {
      checkpoint();
      cells_.try_emplace({wanted[i], decode_tag_column(stored.column)},
                         State{stored, stored.value});
    }
  }
}

std::vector<TagId> TagSheet::tags_of(const VertexId& holder) {
  load_holders({&holder, 1});
  std::vector<TagId> tags;
  for (auto each = cells_.lower_bound({holder});
       each != cells_.end() && each->first.holder == holder; ++each) {
    if (!each->second.value.empty()) tags.push_back(each->first.tag);
  }
  return tags;
}

TagSheet::Copies& TagSheet::copies(const TagId& tag) {
  return copies_.try_emplace(tag, Copies{{}, std::pmr::vector<VertexId>(&arena_)}).first->second;
}

void TagSheet::load_copies(std::span<const TagId> tags) {
  std::vector<Copies*> wanted;
  std::vector<kcv::SliceQuery> queries;
  for (const TagId& tag : tags) {
    checkpoint();
    if (Copies& known = copies(tag); !known.listed) {
      known.listed.emplace();
      wanted.push_back(&known);
      queries.push_back(listings_query(tag.type, tag.source, arena_));
    }
  }
  const std::vector<kcv::Slice> slices = graph_.reads().read(StoreId::Index, queries);
  for (std::size_t i = 0; i < slices.size(); ++i) wanted[i]->listed = slices[i];
}

std::vector<Holding> TagSheet::copies_of(const TagId& tag) {
  load_copies({&tag, 1});
  std::vector<Holding> found;
  const auto add = [&](const Holding& holding) {
    checkpoint();
    const auto known = cells_.find(holding);
    const bool removed = known != cells_.end() && known->second.value.empty();
    if (!holding.is_direct() && !removed) found.push_back(holding);
  };
  const Copies& known = copies(tag);
  for (const kcv::Cell& listing : known.listed.value())
    add(decode_listing(tag.type, listing.column));
  for (const VertexId& holder : known.added) add({holder, tag});
  return found;
}

void TagSheet::put(const Tagging& tagging) {
  cell(Holding::direct(tagging.id)).value = encode_tagging(tagging, arena_);
}

bool TagSheet::add_copy(const Holding& holding) {
  State& state = cell(holding);
  const bool is_stored = !state.stored.value.empty();
  if (!state.value.empty()) {
    if (is_stored) require_lock(holding.holder, LockMode::Link);
    return false;
  }
  state.value = is_stored ? state.stored.value : new_copy();
  if (!is_stored) copies(holding.tag).added.push_back(holding.holder);
  return true;
}

void TagSheet::rewrite_copy(const Holding& holding) {
  State& state = cell(holding);
  if (!state.stored.value.empty()) state.value = rewritten_copy(state.stored.value, arena_);
}

void TagSheet::require_lock(const VertexId& holder, LockMode mode) {
  if (!graph_.is_new(holder))
    locks_.push_back({record_address(arena_.make<VertexId>(holder)), mode});
}

void TagSheet::require_lock(const TagId& tag) {
  locks_.push_back({holding_address(Holding::direct(tag), arena_), LockMode::Edit});
}

std::vector<TagSheet::Change> TagSheet::changes() const {
  std::vector<Change> changes;
  for (const auto& [holding, state] : cells_) {
    checkpoint();
    if (state.value != state.stored.value)
      changes.push_back({holding, state.stored.value, state.value});
  }
  return changes;
}

void TagSheet::collect(WriteSet& writes) const {
  for (const auto& [at, mode] : locks_) writes.lock(at, mode);
  for (const auto& [holding, state] : cells_) {
    checkpoint();
    const Bytes before = state.stored.value;
    if (state.value == before) continue;
    const kcv::Address at = holding_address(holding, arena_);
    if (!before.empty()) writes.erase(StoreId::Edges, at.key, state.stored);
    if (!state.value.empty())
      writes.add(StoreId::Edges, {at, state.value}, WriteSet::Contested::No);
    if (before.empty()) {
      writes.add(StoreId::Index, {listing_address(holding, arena_)}, WriteSet::Contested::No);
    } else if (state.value.empty()) {
      const kcv::Address listing = listing_address(holding, arena_);
      writes.erase(StoreId::Index, listing.key, {listing.column});
    }

    // Whoever links to the holder carries its tags further, but only those that spread.
    const auto spreads = [&tag = holding.tag](Bytes value) {
      return !value.empty() && decode_tagging(tag, value).spreads();
    };
    const bool concerns_linkers = !holding.is_direct() || spreads(before) || spreads(state.value);
    if (!graph_.is_new(holding.holder)) {
      writes.lock(record_address(holding.holder),
                  concerns_linkers ? LockMode::Exclusive : LockMode::Edit);
    }
    // A purged source has no record to lock.
    if (holding.is_direct() && !before.empty()) writes.lock(at, LockMode::Exclusive);
  }
}

}  // namespace metagraph::graph
