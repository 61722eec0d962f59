// The records of entities that a plan reaches without editing them.
#pragma once

#include <span>
#include <vector>

#include "metagraph/graph/workspace.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

/// Whether two states of a record look the same from outside: to the events that name the entity,
/// and to the tags that pass through it.
bool look_alike(const types::Registry& types, const graph::Record& a, const graph::Record& b);

/// They are lighter than those of a workspace, and an edit that leaves them looking alike is no
/// reason to plan again.
class Bystanders {
 public:
  Bystanders(const graph::Workspace& graph, kcv::Store& store, const types::Registry& types);

  void load(std::span<const graph::VertexId> ids);
  /// Takes the cell of a record that the workspace's reads include.
  void adopt(const graph::VertexId& id, Bytes cell);
  /// As the workspace has it, if it does, or had it before removing it.
  graph::Record record(const graph::VertexId& id);

  const kcv::ReadSet& reads() const { return reads_; }

 private:
  const graph::Workspace& graph_;
  kcv::ReadSet reads_;
  graph::VertexNumbers numbers_;
  std::pmr::vector<Bytes> cells_;  // By number.
};

}  // namespace metagraph::catalog
