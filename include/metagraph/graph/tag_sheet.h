// The tags as a plan sees them: what is stored, with the plan's own changes laid over it.
#pragma once

#include <map>
#include <span>
#include <unordered_set>
#include <vector>

#include "metagraph/graph/tag_cells.h"
#include "metagraph/graph/workspace.h"

namespace metagraph::graph {

/// Like a Workspace, whose reads it joins, it reads each cell once and writes nothing. The load_
/// functions fetch in one batch what the functions after them would otherwise fetch one by one.
class TagSheet {
 public:
  explicit TagSheet(Workspace& graph) : graph_(graph), arena_(graph.arena()) {}

  void load(std::span<const Holding> holdings);
  bool has(const Holding& holding) { return !cell(holding).value.empty(); }
  std::optional<Tagging> tagging(const TagId& id);

  void load_holders(std::span<const VertexId> holders);
  /// In order.
  std::vector<TagId> tags_of(const VertexId& holder);

  void load_copies(std::span<const TagId> tags);
  std::vector<Holding> copies_of(const TagId& tag);

  void put(const Tagging& tagging);
  /// Adds a copy of a tag that spreads. If it is there already, it must stay so until the commit,
  /// and the result is false.
  bool add_copy(const Holding& holding);
  void rewrite_copy(const Holding& holding);
  void remove(const Holding& holding) { cell(holding).value = {}; }

  /// Locks a cell of the edgestore if the plan writes at all. Changes lock their holders unasked.
  void require_lock(const VertexId& holder, kcv::LockMode mode);
  void require_lock(const TagId& tag);

  /// An empty value stands for no cell.
  struct Change {
    Holding holding;
    Bytes before;
    Bytes after;
  };
  /// In order of holders.
  std::vector<Change> changes() const;

  /// Adds everything that differs from the store to `writes`.
  void collect(WriteSet& writes) const;

 private:
  struct State {
    kcv::Cell stored;
    Bytes value;
  };

  struct Copies {
    std::optional<kcv::Slice> listed;
    std::pmr::vector<VertexId> added;
  };

  State& cell(const Holding& holding);
  Copies& copies(const TagId& tag);
  bool may_be_stored(const Holding& holding) const;

  Workspace& graph_;
  Arena& arena_;
  std::pmr::map<Holding, State> cells_{&arena_};
  std::pmr::unordered_set<VertexId> loaded_holders_{&arena_};
  std::pmr::map<TagId, Copies> copies_{&arena_};
  std::vector<kcv::Lock> locks_;
};

}  // namespace metagraph::graph
