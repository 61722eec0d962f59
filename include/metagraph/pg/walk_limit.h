// The arguments that limit a walk, such as max_depth.
#pragma once

#include "metagraph/pg/call.h"
#include "metagraph/traversal/walk.h"

namespace metagraph::pg {

/// Of an integer that must be positive. NULL is no limit.
inline std::int32_t walk_limit(const Call& call, int argument, std::string_view name) {
  if (call.is_null(argument)) return traversal::kUnlimited;
  return static_cast<std::int32_t>(call.limit(argument, name));
}

}  // namespace metagraph::pg
