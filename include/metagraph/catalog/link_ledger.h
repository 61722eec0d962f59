// The edges that a plan adds and drops. A later value may undo what an earlier one did, and then
// no trace of either is left.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "metagraph/catalog/editor.h"

namespace metagraph::catalog {

class LinkLedger {
 public:
  explicit LinkLedger(Editor& editor) : editor_(editor) {}

  const graph::Edge& add(const graph::Edge& edge);
  /// The edge keeps its stamp until finish(), since it may yet be taken back.
  void drop(const graph::Edge& edge);
  /// Undoes the drop of such an edge, if there was one.
  std::optional<LinkedEdge> take_back(const graph::Record& holder, std::span<const Lane> lanes,
                                      const graph::Record& far, Bytes slot);
  /// Changes nothing else of the edge.
  void set_deleted(const graph::Edge& edge, bool deleted);

  /// `far` counts as updated if `edge` ends up changed.
  void note_neighbour(const graph::VertexId& far, const graph::Edge* edge) {
    touched_.emplace_back(far, edge);
  }
  void note_adoption(const graph::VertexId& child, const graph::Edge* edge) {
    adoptions_.emplace(child, edge);
  }
  void note_release(const graph::VertexId& child) { released_.push_back(child); }

  /// After the functions above, and before those below.
  void finish();

  /// The far ends that count as updated. It may repeat them.
  const std::vector<graph::VertexId>& neighbours() const { return neighbours_; }
  /// The entities that their owners have let go.
  const std::vector<graph::VertexId>& released() const { return released_; }
  /// Whether the plan has given the entity a new edge to an owner.
  bool is_adopted(const graph::VertexId& child) const;

 private:
  Editor& editor_;
  std::vector<const graph::Edge*> added_;
  std::unordered_set<const graph::Edge*> dropped_;
  std::unordered_set<const graph::Edge*> ever_dropped_;
  std::multimap<std::pair<graph::VertexId, graph::VertexId>, const graph::Edge*> dropped_by_ends_;
  std::vector<std::pair<graph::VertexId, const graph::Edge*>> touched_;
  std::vector<graph::VertexId> neighbours_;
  std::vector<graph::VertexId> released_;
  std::unordered_multimap<graph::VertexId, const graph::Edge*> adoptions_;
};

}  // namespace metagraph::catalog
