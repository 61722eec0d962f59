#include "metagraph/graph/workspace.h"

#include <algorithm>
#include <utility>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::graph {
namespace {

using kcv::StoreId;

// Of the edges that count before or after. Comparing an edge costs more than that test.
std::vector<Workspace::EdgeChange> changes_among(const auto& states, auto counts) {
  std::vector<Workspace::EdgeChange> changes;
  for (const auto* edge : states) {
    if ((counts(*edge) || (edge->stored != nullptr && counts(*edge->stored))) && edge->differs()) {
      changes.push_back({edge->stored, edge->removed ? nullptr : edge});
    }
  }
  return changes;
}

}  // namespace

Workspace::Workspace(kcv::Store& store, Arena& arena, GuidMaker guids)
    : arena_(arena),
      reads_(store, arena),
      guids_(guids),
      numbers_(arena),
      vertices_(&arena),
      edges_(&arena),
      stored_edges_(&arena),
      loaded_pairs_(&arena),
      edge_guid_entries_(&arena),
      uniques_(&arena) {}

bool Workspace::VertexState::record_differs() const {
  if (stored == nullptr || current == nullptr) return stored != current;
  return *stored != *current;
}

Workspace::VertexState& Workspace::vertex(const VertexId& id) {
  const auto [number, is_new] = numbers_.add(id);
  if (is_new) vertices_.push_back(&arena_.make<VertexState>(id, arena_));
  return *vertices_[number];
}

const Workspace::VertexState* Workspace::known_vertex(const VertexId& id) const {
  const std::optional<Number> number = numbers_.find(id);
  return number ? vertices_[*number] : nullptr;
}

// A free unique value that the plan takes is checked by its claim. If another type has taken the
// value meanwhile, one order of the two writers gives the same result.
const kcv::ReadSet& Workspace::reads_to_check() {
  reads_.forget_empty(StoreId::Index, [&](Bytes key) {
    const auto found = uniques_.find(key);
    return found != uniques_.end() && !found->second.current.empty();
  });
  return reads_;
}

// Records

void Workspace::load_records(std::span<const VertexId> ids) {
  std::vector<VertexState*> wanted;
  std::vector<kcv::SliceQuery> queries;
  for (const VertexId& id : ids) {
    checkpoint();
    VertexState& state = vertex(id);
    if (std::exchange(state.record_loaded, true)) continue;
    wanted.push_back(&state);
    queries.push_back(record_query(state.id));
  }
  const std::vector<kcv::Slice> slices = reads_.read(StoreId::Edges, queries);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    VertexState& state = *wanted[i];
    if (slices[i].empty()) {
      state.all_loaded = {true, true};
      continue;
    }
    state.cell = slices[i][0];
    state.alias = decode_alias(state.cell.value);
    if (state.alias) continue;
    state.stored = &arena_.make<Record>(decode_record(state.id, state.cell.value));
    state.current = &arena_.make<Record>(*state.stored);
  }
}

void Workspace::load_guids(std::span<const Guid> guids) {
  std::vector<VertexId> ids;
  ids.reserve(guids.size());
  for (const Guid& guid : guids) ids.push_back({guid});
  load_records(ids);
  std::vector<VertexId> targets;
  for (const VertexId& id : ids) {
    if (const std::optional<VertexId>& alias = vertex(id).alias) targets.push_back(*alias);
  }
  load_records(targets);
}

const Record* Workspace::find(const Guid& guid) {
  const VertexState& state = vertex({guid});
  if (!state.record_loaded) load_guids({&guid, 1});
  const Record* found = state.alias ? &record(*state.alias) : state.current;
  return found != nullptr && hides(found->id) ? nullptr : found;
}

void Workspace::require_shown(const VertexId& id) const {
  if (!hides(id)) return;
  throw Error(Code::AccessDenied,
              "permission denied: the change concerns an entity that a policy hides");
}

void Workspace::require_shown_if_taken(const Guid& guid) {
  const VertexState& state = vertex({guid});
  if (state.alias || state.current != nullptr) require_shown(state.alias.value_or(state.id));
}

const Record& Workspace::record(const VertexId& id) {
  const VertexState& state = vertex(id);
  if (!state.record_loaded) load_records({&id, 1});
  if (state.current == nullptr) throw_missing_record(id);
  return *state.current;
}

const Record* Workspace::known_record(const VertexId& id) const {
  const VertexState* state = known_vertex(id);
  if (state == nullptr) return nullptr;
  return state->current != nullptr ? state->current : state->stored;
}

bool Workspace::is_new(const VertexId& id) const {
  const VertexState* state = known_vertex(id);
  return state != nullptr && state->stored == nullptr && state->current != nullptr;
}

bool Workspace::is_generated(const VertexId& id) const {
  const VertexState* state = known_vertex(id);
  return state != nullptr && state->generated;
}

const Record& Workspace::create(Record record, std::optional<Guid> guid) {
  if (guid) require_shown_if_taken(*guid);
  record.guid = guid ? *guid : new_guid();
  record.id = {record.guid};
  VertexState& state = vertex(record.id);
  state.record_loaded = true;
  state.generated = !guid;
  state.all_loaded = {true, true};
  state.current = &arena_.make<Record>(record);
  return *state.current;
}

void Workspace::update(const Record& record) {
  Record& current = *vertex(record.id).current;
  if (record.guid != current.guid) {
    require_shown_if_taken(record.guid);
    find(current.guid);  // An alias is erased only if it has been read.
    vertex({current.guid}).alias.reset();
    if (record.guid != record.id.first_guid) vertex({record.guid}).alias = record.id;
  }
  current = record;
}

void Workspace::remove(const VertexId& id) {
  const Guid guid = record(id).guid;
  if (guid != id.first_guid) {
    find(guid);
    vertex({guid}).alias.reset();
  }
  vertex(id).current = nullptr;
}

void Workspace::require_lock(const VertexId& id, kcv::LockMode mode) {
  std::optional<kcv::LockMode>& lock = vertex(id).lock;
  lock = std::max(lock.value_or(mode), mode);
}

std::vector<Workspace::RecordChange> Workspace::changed_records() const {
  std::vector<RecordChange> changes;
  for (const VertexState* state : vertices_) {
    if (state->record_differs()) changes.push_back({state->stored, state->current});
  }
  return changes;
}

// Unique values

void Workspace::load_holders(std::span<const Bytes> unique_keys) {
  std::vector<UniqueState*> wanted;
  std::vector<kcv::SliceQuery> queries;
  for (const Bytes key : unique_keys) {
    checkpoint();
    const auto [found, is_new] =
        uniques_.try_emplace(key, UniqueState{{}, std::pmr::vector<Holder>(&arena_)});
    if (!is_new) continue;
    wanted.push_back(&found->second);
    queries.push_back(whole_key(key));
  }
  const std::vector<kcv::Slice> slices = reads_.read(StoreId::Index, queries);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    wanted[i]->stored = slices[i];
    for (const kcv::Cell& cell : slices[i]) wanted[i]->current.push_back(decode_holder(cell));
  }
}

Workspace::UniqueState& Workspace::unique(Bytes key) {
  if (const auto found = uniques_.find(key); found != uniques_.end()) return found->second;
  load_holders({&key, 1});
  return uniques_.at(key);
}

std::span<const Holder> Workspace::holders(Bytes unique_key) { return unique(unique_key).current; }

void Workspace::hold(Bytes unique_key, const Holder& holder) {
  unique(unique_key).current.push_back(holder);
}

void Workspace::release(Bytes unique_key, const VertexId& vertex) {
  std::erase_if(unique(unique_key).current,
                [&](const Holder& holder) { return holder.vertex == vertex; });
}

// Edges

Workspace::EdgeGroup& Workspace::group(const VertexId& id, Symbol label, Direction direction) {
  std::pmr::vector<EdgeGroup>& groups = vertex(id).groups;
  for (EdgeGroup& known : groups) {
    if (known.label == label && known.direction == direction) return known;
  }
  groups.push_back({label, direction, {}, std::pmr::vector<EdgeState*>(&arena_)});
  return groups.back();
}

// Notes that the answer to `query` is about to be known. Returns whether it was already.
bool Workspace::mark_loaded(const EdgeQuery& query) {
  const std::size_t state = query.deleted ? 1 : 0;
  bool& all = vertex(query.vertex).all_loaded[state];
  if (all || query.label == Symbol::None) return std::exchange(all, true);
  bool& of_label = group(query.vertex, query.label, query.direction).loaded[state];
  if (of_label || !query.far) return std::exchange(of_label, true);
  if (vertex(*query.far).all_loaded[state] ||
      group(*query.far, query.label, opposite(query.direction)).loaded[state]) {
    return true;
  }
  const kcv::SliceQuery slice = edge_query(query, arena_);
  return !loaded_pairs_.insert(arena_.copy(cat(slice.key, slice.start))).second;
}

Workspace::EdgeState& Workspace::enlist(const Edge& edge) {
  auto& state = arena_.make<EdgeState>(EdgeState{edge});
  edges_.push_back(&state);
  group(edge.from, edge.label, Direction::Out).edges.push_back(&state);
  group(edge.to, edge.label, Direction::In).edges.push_back(&state);
  return state;
}

void Workspace::load_edges(std::span<const EdgeQuery> queries) {
  std::vector<VertexId> owners;
  std::vector<kcv::SliceQuery> wanted;
  for (const EdgeQuery& query : queries) {
    checkpoint();
    if (mark_loaded(query)) continue;
    owners.push_back(query.vertex);
    wanted.push_back(edge_query(query, arena_));
    wanted.back().limit = kcv::kNoLimit;
  }
  const std::vector<kcv::Slice> slices = reads_.read(StoreId::Edges, wanted);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    for (const kcv::Cell& cell : slices[i]) {
      checkpoint();
      const Edge edge = decode_edge(owners[i], cell);
      if (!stored_edges_.insert(edge_address(edge, Direction::Out, arena_)).second) continue;
      EdgeState& state = enlist(edge);
      state.stored = &arena_.make<Edge>(edge);
      state.change = cell.change;
    }
  }
}

std::vector<const Edge*> Workspace::edges(const EdgeQuery& query) {
  load_edges({&query, 1});
  std::vector<const Edge*> found;
  const auto gather = [&](const EdgeGroup& from) {
    for (const EdgeState* edge : from.edges) {
      if (edge->removed || edge->deleted != query.deleted) continue;
      if (query.far && (edge->near(query.direction) != query.vertex ||
                        edge->far(query.direction) != *query.far)) {
        continue;
      }
      found.push_back(edge);
    }
  };
  if (query.label == Symbol::None) {
    for (const EdgeGroup& each : vertex(query.vertex).groups) gather(each);
    return found;
  }
  // Both ends list an edge, so a hub's list need not be searched for one neighbour.
  const std::size_t near_count = group(query.vertex, query.label, query.direction).edges.size();
  if (query.far) {
    const EdgeGroup& far = group(*query.far, query.label, opposite(query.direction));
    if (far.edges.size() < near_count) {
      gather(far);
      return found;
    }
  }
  gather(group(query.vertex, query.label, query.direction));
  return found;
}

Guid Workspace::new_edge_guid(const VertexId& from, const VertexId& to) {
  // Finding the edge again reads all the edges of its home, so prefer the end with fewer.
  const auto known_edges = [](const VertexState& state) {
    std::size_t count = 0;
    for (const EdgeGroup& each : state.groups) count += each.edges.size();
    return count;
  };
  VertexState& source = vertex(from);
  VertexState& target = vertex(to);
  const bool use_source =
      source.generated && (!target.generated || known_edges(source) < known_edges(target));
  VertexState& home = use_source ? source : target;
  if (home.generated) {
    if (const std::optional<Guid> guid = edge_guid_at(home.id, ++home.edge_guids_made))
      return *guid;
  }
  return new_guid();
}

void Workspace::load_edge_guids(std::span<const Guid> guids) {
  std::vector<Guid> wanted;
  std::vector<kcv::SliceQuery> queries;
  for (const Guid& guid : guids) {
    checkpoint();
    if (!edge_guid_entries_.try_emplace(guid).second) continue;
    wanted.push_back(guid);
    queries.push_back(whole_key(edge_guid_key(guid, arena_)));
  }
  const std::vector<kcv::Slice> slices = reads_.read(StoreId::Index, queries);
  std::vector<EdgeQuery> candidates;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    EdgeQuery& place = edge_guid_entries_[wanted[i]];
    place =
        slices[i].empty() ? EdgeQuery{home_of(wanted[i])} : decode_edge_guid_entry(slices[i][0]);
    candidates.insert(candidates.end(), 2, place);
    candidates.back().deleted = true;
  }
  load_edges(candidates);
}

const Edge* Workspace::relationship(const Guid& guid) {
  load_edge_guids({&guid, 1});
  EdgeQuery place = edge_guid_entries_[guid];
  for (const bool deleted : {false, true}) {
    place.deleted = deleted;
    for (const Edge* edge : edges(place)) {
      if (edge->guid == guid && edge->relationship != Symbol::None) return edge;
    }
  }
  return nullptr;
}

const Edge* Workspace::shown_relationship(const Guid& guid) {
  const Edge* edge = relationship(guid);
  return edge != nullptr && (hides(edge->from) || hides(edge->to)) ? nullptr : edge;
}

// Lets relationship() find an edge under a guid that it has missed before.
void Workspace::note_guid(const Edge& edge) {
  if (const auto found = edge_guid_entries_.find(edge.guid); found != edge_guid_entries_.end()) {
    found->second = {edge.from, edge.label, Direction::Out, false, edge.to};
  }
}

const Edge& Workspace::add_edge(const Edge& edge) {
  note_guid(edge);
  return enlist(edge);
}

void Workspace::update_edge(const Edge& edge, const Edge& changed) {
  note_guid(changed);
  const_cast<Edge&>(edge) = changed;
}

void Workspace::remove_edge(const Edge& edge) {
  static_cast<EdgeState&>(const_cast<Edge&>(edge)).removed = true;
}

std::vector<Workspace::EdgeChange> Workspace::changed_edges() const {
  return changes_among(edges_, [](const Edge& /*edge*/) { return true; });
}

std::vector<Workspace::EdgeChange> Workspace::changed_carriers() const {
  return changes_among(edges_,
                       [](const Edge& edge) { return edge.propagation != Propagation::None; });
}

bool Workspace::edges_differ(const VertexId& id, Symbol label, Direction direction) {
  return std::ranges::any_of(group(id, label, direction).edges, &EdgeState::differs);
}

}  // namespace metagraph::graph
