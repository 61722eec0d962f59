// The entities that others own.
#pragma once

#include <set>
#include <span>
#include <utility>
#include <vector>

#include "metagraph/catalog/editor.h"

namespace metagraph::catalog {

/// The targets of a record's soft references that own, whether or not they exist.
std::vector<Guid> softly_owned_by(const types::Type& type, const graph::Record& owner);

/// For each owner, whose record must be loaded, the active entities that it directly owns, by edge
/// or by soft reference. It loads their records.
std::vector<std::vector<graph::VertexId>> children_of(Editor& editor,
                                                      std::span<const graph::VertexId> owners);

/// Follows the entities that a plan's records own by soft reference, and so without an edge.
class SoftOwnership {
 public:
  explicit SoftOwnership(Editor& editor) : editor_(editor) {}

  void note_change(const graph::Record& before, const graph::Record& after);

  /// The entities that their owners have let go. It loads their records.
  std::vector<graph::VertexId> released();
  /// Whether an active owner has taken the entity, and has it still.
  bool is_adopted(const graph::VertexId& child) const;

 private:
  Editor& editor_;
  std::vector<Guid> released_;
  std::set<std::pair<Guid, graph::VertexId>> adoptions_;  // Each child with its new owner.
};

}  // namespace metagraph::catalog
