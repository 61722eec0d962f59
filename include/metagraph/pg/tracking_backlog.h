// Keeps DDL from failing on the catalog's account. A change that cannot be applied in its own
// transaction is kept, and applied later with all those that came after it.
#pragma once

#include <string>

#include "metagraph/pg/tracking_writer.h"

namespace metagraph::pg {

/// Applies the change, or else keeps it and warns. It waits only briefly for any lock, and throws
/// only if the statement is cancelled.
void apply_or_keep(const Tracked& tracked, const TrackedChange& change);

bool has_backlog(const std::string& tenant);

/// Applies all that was kept for a tenant, or throws.
void catch_up(const std::string& tenant);

}  // namespace metagraph::pg
