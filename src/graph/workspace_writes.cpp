// Turns the difference between a workspace and the store into cells and locks.

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/graph/workspace.h"

namespace metagraph::graph {

using kcv::LockMode;
using kcv::StoreId;
using Contested = WriteSet::Contested;

class Workspace::Collector {
 public:
  Collector(const Workspace& workspace, WriteSet& writes)
      : workspace_(workspace),
        arena_(workspace.arena_),
        writes_(writes),
        linked_(workspace.vertices_.size()) {}

  std::vector<Touch> run() && {
    for (const EdgeState* edge : workspace_.edges_) {
      checkpoint();
      if (!edge->differs()) continue;
      changed_edges_.push_back(edge);
      for (const Direction end : {Direction::Out, Direction::In}) {
        std::optional<bool>& linked = linked_[number_of(edge->near(end))];
        linked = linked == true || concerns(*edge, end);
      }
    }
    for (const VertexState* vertex : workspace_.vertices_) erase_old(*vertex);
    for (const EdgeState* edge : changed_edges_) erase_old(*edge);
    for (const auto& [key, state] : workspace_.uniques_) {
      for (const kcv::Cell& cell : state.stored) {
        if (holders_differ(state)) writes_.erase(StoreId::Index, key, cell);
      }
    }

    for (const VertexState* vertex : workspace_.vertices_) {
      add_new(*vertex);
      lock_and_note(*vertex);
    }
    for (const EdgeState* edge : changed_edges_) add_new(*edge);
    for (const auto& [key, state] : workspace_.uniques_) {
      if (!holders_differ(state)) continue;
      for (const Holder& holder : state.current) {
        writes_.add(StoreId::Index, holder_entry(key, holder, arena_), Contested::Yes);
      }
    }
    return std::move(touches_);
  }

 private:
  // A new order of one end's array is no news for the other end.
  static bool concerns(const EdgeState& edge, Direction end) {
    return edge.stored == nullptr || edge.removed || !differ_only_in_place(*edge.stored, edge) ||
           edge.stored->position(end) != edge.position(end);
  }

  static bool holders_differ(const UniqueState& state) {
    return !std::ranges::equal(state.stored, state.current, {}, decode_holder);
  }

  static bool cell_differs(const VertexState& vertex) {
    const bool was_alias = !vertex.cell.value.empty() && vertex.stored == nullptr;
    if (was_alias) return vertex.alias != decode_alias(vertex.cell.value);
    return vertex.alias || vertex.record_differs();
  }

  static bool changes_state(const VertexState& vertex) {
    return vertex.stored != nullptr &&
           (vertex.current == nullptr || vertex.current->deleted != vertex.stored->deleted);
  }

  Number number_of(const VertexId& id) const { return workspace_.numbers_.find(id).value(); }

  // Nobody else can know of a vertex that this plan makes, or wins the claim to.
  bool is_new(const VertexId& id) const { return workspace_.is_new(id); }

  void erase_old(const VertexState& vertex) {
    checkpoint();
    if (!vertex.cell.value.empty() && cell_differs(vertex)) {
      writes_.erase(StoreId::Edges, vertex.id.bytes(), vertex.cell);
    }
  }

  void add_new(const VertexState& vertex) {
    checkpoint();
    if (!cell_differs(vertex) || (!vertex.alias && vertex.current == nullptr)) return;
    const Bytes value =
        vertex.alias ? encode_alias(*vertex.alias, arena_) : encode_record(*vertex.current, arena_);
    writes_.add(StoreId::Edges, {record_address(vertex.id), value}, Contested{!vertex.generated});
  }

  void lock_and_note(const VertexState& vertex) {
    const bool edited = vertex.record_differs();
    const std::optional<bool> linked = linked_[number_of(vertex.id)];
    const bool relinked = linked == true;
    if (edited || relinked) {
      touches_.push_back(
          {vertex.id, vertex.stored, edited ? vertex.current : vertex.stored, relinked});
    }
    if (is_new(vertex.id) || !(edited || linked.has_value() || vertex.lock)) return;
    const LockMode needed = changes_state(vertex) ? LockMode::Exclusive
                            : edited              ? LockMode::Edit
                                                  : LockMode::Link;
    writes_.lock(record_address(vertex.id), std::max(needed, vertex.lock.value_or(needed)));
  }

  void erase_old(const EdgeState& edge) {
    checkpoint();
    if (edge.stored == nullptr) return;
    const Bytes value = encode_edge(*edge.stored, arena_);
    for (const Direction direction : {Direction::Out, Direction::In}) {
      const kcv::Address at = edge_address(*edge.stored, direction, arena_);
      writes_.erase(StoreId::Edges, at.key, {at.column, value, edge.change});
      // Writers from either end meet at the source's cell. Even one that has an end to itself
      // must lock it in order: another may hold the cell while it waits for that end.
      if (direction == Direction::Out) writes_.lock(at, LockMode::Exclusive);
    }
    if (needs_guid_entry(*edge.stored)) {
      const kcv::Entry entry = edge_guid_entry(*edge.stored, arena_);
      writes_.erase(StoreId::Index, entry.at.key, {entry.at.column, entry.value});
    }
  }

  void add_new(const EdgeState& edge) {
    checkpoint();
    if (edge.removed) return;
    const Bytes value = encode_edge(edge, arena_);
    // Whoever wins the source's cell has the target's too.
    const bool contested =
        !is_new(edge.from) && !is_new(edge.to) && (!edge.deleted || edge.stored == nullptr);
    writes_.add(StoreId::Edges, {edge_address(edge, Direction::Out, arena_), value},
                Contested{contested});
    writes_.add(StoreId::Edges, {edge_address(edge, Direction::In, arena_), value}, Contested::No);
    if (needs_guid_entry(edge)) {
      writes_.add(StoreId::Index, edge_guid_entry(edge, arena_), Contested::Yes);
    }
  }

  const Workspace& workspace_;
  Arena& arena_;
  WriteSet& writes_;
  std::pmr::vector<const EdgeState*> changed_edges_{&arena_};
  // By vertex number. It is set for the ends of those edges: whether the change concerns each.
  std::vector<std::optional<bool>> linked_;
  std::vector<Touch> touches_;
};

std::vector<Touch> Workspace::collect(WriteSet& writes) const {
  return Collector(*this, writes).run();
}

}  // namespace metagraph::graph
