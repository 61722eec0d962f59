// Keeps DDL from failing on the catalog's account. A change that cannot be applied in its own
// transaction is kept, and applied later with all those that came after it.
#pragma once

#include <string>

#include "metagraph/pg/tracking_writer.h"

namespace metagraph::pg {

/// Applies the change, or else keeps it. It throws only if the statement is cancelled.
void apply_or_keep(const std::string& tenant, const TrackedChange& change);

void add_to_backlog(const std::string& tenant, const TrackedChange& change,
                    const std::string& reason);
/// The same with a warning. Later commands of the transaction queue behind it.
void keep(const std::string& tenant, const TrackedChange& change, const std::string& reason);

bool has_backlog(const std::string& tenant);

/// Applies the backlog and returns true, unless that would have to wait for a lock.
bool try_to_catch_up(const std::string& tenant);

/// Applies the backlog or throws. Nobody else does so until the transaction ends.
void catch_up(const std::string& tenant);

/// Throws Code::ConcurrentChange if the backlog has a rename or a drop: objects may then have been
/// described under names that the tenant took for new ones.
void require_no_kept_fates(const std::string& tenant);

}  // namespace metagraph::pg
