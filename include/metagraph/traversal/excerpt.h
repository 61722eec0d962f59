// As much of a walk over lineage as a screen can show.
#pragma once

#include "metagraph/traversal/walk.h"

namespace metagraph::traversal {

/// Each is at least 1.
struct ExcerptLimits {
  std::int32_t max_fanout = kUnlimited;  ///< New entities that one entity may lead to.
  std::int32_t max_entities = kUnlimited;
};

struct Excerpted {
  const Reached* reached = nullptr;
  std::pmr::vector<Guid> next;  ///< Every entity of the excerpt that an arc leads to.
  std::int32_t left_out = 0;    ///< The other entities of the walk that one leads to.
};

/// Breadth first from the one start of `walk`, which needs its arcs. Where a limit forces a choice,
/// the earlier qualified name gets in.
std::pmr::vector<Excerpted> excerpt_of(const Walk& walk, const ExcerptLimits& limits, Arena& arena);

}  // namespace metagraph::traversal
