// The simple paths between two entities, shortest first.
#pragma once

#include <cstdint>
#include <span>

#include "metagraph/traversal/routes.h"

namespace metagraph::traversal {

struct Path {
  std::int32_t depth = 0;            ///< The processes on it.
  std::span<const Number> entities;  ///< Indexes into Routes::entities, both ends included.
};

struct Paths {
  std::span<const Path> paths;  ///< In order of depth.
  bool has_more = false;        ///< Either limit kept one out.
};

/// The routes that meet no entity twice. The time that each takes is polynomial in the number of
/// arcs, however many paths or dead ends there are.
Paths find_paths(const Routes& routes, std::int32_t max_paths, std::int32_t max_depth,
                 Arena& arena);

}  // namespace metagraph::traversal
