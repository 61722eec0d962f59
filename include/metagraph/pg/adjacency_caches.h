// The lineage that a connection keeps between calls, within metagraph.cache_size.
#pragma once

#include <functional>

#include "metagraph/pg/session.h"
#include "metagraph/traversal/adjacency.h"

namespace metagraph::pg {

/// Runs `work` with an adjacency that shows what a reading `session` does, and follows no deleted
/// edges: the tenant's cached one if that can be used, or else an empty one.
void with_cached_adjacency(TableSession& session,
                           const std::function<void(traversal::Adjacency&)>& work);

}  // namespace metagraph::pg
