// The vertices that a walk or a plan has met.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/graph/elements.h"

namespace metagraph::graph {

using Number = std::uint32_t;

/// Numbers vertices from 0 as they are met, so that all else about them can lie in arrays.
class VertexNumbers {
 public:
  explicit VertexNumbers(Arena& arena);

  /// The vertex's number, and whether it is new.
  std::pair<Number, bool> add(const VertexId& id);
  std::optional<Number> find(const VertexId& id) const;

  /// By number. Valid until the next add().
  std::span<const VertexId> ids() const { return ids_; }

 private:
  std::size_t slot_of(const VertexId& id) const;
  void grow();

  std::pmr::vector<VertexId> ids_;
  std::pmr::vector<Number> slots_;  ///< Open addressing, at most half full.
};

}  // namespace metagraph::graph
