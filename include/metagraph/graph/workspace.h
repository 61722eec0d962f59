// The graph as a plan sees it: what is stored, with the plan's own changes laid over it.
#pragma once

#include <array>
#include <functional>
#include <memory_resource>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/guids.h"
#include "metagraph/graph/vertex_numbers.h"
#include "metagraph/graph/write_set.h"
#include "metagraph/kcv/read_set.h"

namespace metagraph::graph {

/// A vertex whose record or edges a plan changes. If its record stays, `before` and `after` are
/// the same pointer, and nullptr if the plan never read it.
struct Touch {
  VertexId vertex;
  const Record* before = nullptr;  ///< nullptr if it is new.
  const Record* after = nullptr;   ///< nullptr if it is removed.
  bool relinked = false;
};

/// Reads each slice once and writes nothing. The load_ functions fetch in one batch what the
/// functions after them would otherwise fetch one by one. The records and edges that it hands
/// out stay where they are and show later changes; their bytes must live in the arena.
class Workspace {
 public:
  /// One that only looks things up needs no `guids`.
  Workspace(kcv::Store& store, Arena& arena, GuidMaker guids = {0, 0});
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  Arena& arena() const { return arena_; }

  kcv::ReadSet& reads() { return reads_; }
  /// What a finished plan must check once it has its locks.
  const kcv::ReadSet& reads_to_check();

  Guid new_guid() { return guids_.next(); }

  /// Names the stored vertices that the plan's author must neither find nor change.
  void hide(std::function<bool(const VertexId&)> is_hidden) { is_hidden_ = std::move(is_hidden); }
  bool hides(const VertexId& id) const { return is_hidden_ && !is_new(id) && is_hidden_(id); }
  /// Throws Code::AccessDenied, without naming the vertex, if it is hidden.
  void require_shown(const VertexId& id) const;
  /// The same for the entity, if any, that has a guid which find() has missed.
  void require_shown_if_taken(const Guid& guid);

  void load_guids(std::span<const Guid> guids);
  /// The entity that has this guid, or had it first. nullptr if there is none, or it is hidden.
  const Record* find(const Guid& guid);

  void load_records(std::span<const VertexId> ids);
  /// The record of a vertex that an edge or index names. A missing one is Code::DamagedData.
  const Record& record(const VertexId& id);

  /// What it has of a vertex without reading, or had before removing it. nullptr if nothing.
  const Record* known_record(const VertexId& id) const;
  /// Whether this plan has made the vertex, and whether under a generated guid.
  bool is_new(const VertexId& id) const;
  bool is_generated(const VertexId& id) const;
  /// Makes a vertex under `guid`, which find() must have missed, or else under a generated one.
  const Record& create(Record record, std::optional<Guid> guid);
  /// The guid may change, to one that find() has missed or that leads to this vertex.
  void update(const Record& record);
  /// Its edges must have been removed.
  void remove(const VertexId& id);
  /// Locks the vertex at least so strongly, if the plan writes anything at all. The locks that
  /// changed records and edges need are taken without asking.
  void require_lock(const VertexId& id, kcv::LockMode mode);

  void load_holders(std::span<const Bytes> unique_keys);
  /// Valid until the next hold() or release().
  std::span<const Holder> holders(Bytes unique_key);
  /// No entity of that type may hold the value yet.
  void hold(Bytes unique_key, const Holder& holder);
  void release(Bytes unique_key, const VertexId& vertex);

  /// EdgeQuery::limit is ignored.
  void load_edges(std::span<const EdgeQuery> queries);
  std::vector<const Edge*> edges(const EdgeQuery& query);

  /// A guid for a new edge between these two.
  Guid new_edge_guid(const VertexId& from, const VertexId& to);
  void load_edge_guids(std::span<const Guid> guids);
  /// The relationship with this guid, active or deleted; nullptr if there is none.
  const Edge* relationship(const Guid& guid);
  /// The same, but also nullptr if one of its ends is hidden.
  const Edge* shown_relationship(const Guid& guid);

  /// edges() must have shown that no active edge has its ends, label and slot.
  const Edge& add_edge(const Edge& edge);
  /// `edge` must have come from this workspace, and `changed` has the same ends and label.
  void update_edge(const Edge& edge, const Edge& changed);
  void remove_edge(const Edge& edge);
  /// Whether the plan leaves any of these edges, in either state, other than they are stored.
  bool edges_differ(const VertexId& id, Symbol label, Direction direction);

  struct RecordChange {
    const Record* before;  ///< nullptr if it is new.
    const Record* after;   ///< nullptr if it is removed.
  };
  /// In the order in which the vertices were first met.
  std::vector<RecordChange> changed_records() const;

  struct EdgeChange {
    const Edge* before;  ///< nullptr if it is new.
    const Edge* after;   ///< nullptr if it is removed.
  };
  std::vector<EdgeChange> changed_edges() const;
  /// Those that let tags flow, before or after.
  std::vector<EdgeChange> changed_carriers() const;

  /// Adds everything that differs from the store to `writes`.
  std::vector<Touch> collect(WriteSet& writes) const;

 private:
  // An Edge first, so that a reference to the edge leads back to its state.
  struct EdgeState : Edge {
    const Edge* stored = nullptr;
    kcv::ChangeId change = 0;
    bool removed = false;

    bool differs() const { return stored == nullptr ? !removed : removed || *stored != *this; }
  };

  // Whether the active edges, and the deleted ones, are all known.
  using Loaded = std::array<bool, 2>;

  struct EdgeGroup {
    Symbol label;
    Direction direction;
    Loaded loaded{};
    std::pmr::vector<EdgeState*> edges;
  };

  struct VertexState {
    VertexState(const VertexId& vertex, Arena& arena) : id(vertex), groups(&arena) {}

    VertexId id;
    bool record_loaded = false;
    bool generated = false;
    kcv::Cell cell;  // Of the stored record or alias; its change is 0 if there is none.
    const Record* stored = nullptr;
    Record* current = nullptr;
    std::optional<VertexId> alias;
    std::optional<kcv::LockMode> lock;
    std::uint32_t edge_guids_made = 0;
    Loaded all_loaded{};
    std::pmr::vector<EdgeGroup> groups;

    bool record_differs() const;
  };

  struct UniqueState {
    kcv::Slice stored;
    std::pmr::vector<Holder> current;
  };

  VertexState& vertex(const VertexId& id);
  const VertexState* known_vertex(const VertexId& id) const;
  EdgeGroup& group(const VertexId& id, Symbol label, Direction direction);
  bool mark_loaded(const EdgeQuery& query);
  EdgeState& enlist(const Edge& edge);
  void note_guid(const Edge& edge);
  UniqueState& unique(Bytes key);

  class Collector;

  Arena& arena_;
  kcv::ReadSet reads_;
  GuidMaker guids_;
  std::function<bool(const VertexId&)> is_hidden_;
  VertexNumbers numbers_;
  std::pmr::vector<VertexState*> vertices_;  // By number.
  std::pmr::vector<EdgeState*> edges_;
  std::pmr::set<kcv::Address> stored_edges_;  // As their sources keep them.
  std::pmr::unordered_set<Bytes> loaded_pairs_;
  std::pmr::unordered_map<Guid, EdgeQuery> edge_guid_entries_;  // Where to look for each.
  std::pmr::unordered_map<Bytes, UniqueState> uniques_;
};

}  // namespace metagraph::graph
