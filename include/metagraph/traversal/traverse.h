// The breadth-first walk over relationships of any type.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "metagraph/traversal/walk.h"

namespace metagraph::traversal {

struct TraverseOptions {
  /// None means every edge, plain references too.
  std::optional<std::vector<const types::Type*>> relationship_types;
  /// As oriented() gives it; none means both. A relationship whose ends are alike is followed
  /// from either end.
  std::optional<graph::Direction> direction;
  std::int32_t max_depth = kUnlimited;  ///< At least 1.
  bool include_deleted = false;
};

struct Visited {
  const graph::Record* record = nullptr;
  std::int32_t depth = 0;  ///< The fewest edges crossed.
  bool has_more = false;   ///< It has an edge to something that max_depth kept out.
  /// How it was first reached. There is no relationship type for a plain reference.
  const graph::Record* parent = nullptr;
  const types::Type* relationship = nullptr;
};

/// Each entity once, in order of depth, without the start, which may be in any state. It reads
/// the store twice per level. Throws Code::EntityNotFound.
std::pmr::vector<Visited> traverse(catalog::Session& session, const Guid& start,
                                   const TraverseOptions& options, Arena& arena);

}  // namespace metagraph::traversal
