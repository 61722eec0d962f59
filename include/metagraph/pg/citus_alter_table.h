// While an ALTER TABLE runs, event triggers included, Citus answers every query on a distributed
// table with no rows. So a tenant there catalogs the command once Citus is done with it.
#pragma once

#include <string>

#include "metagraph/pg/tracking_writer.h"

namespace metagraph::pg {

/// If it is such a case, takes care of the change and returns true.
bool put_off_for_citus(const Node* command, const std::string& tenant, const TrackedChange& change);

/// Calls the server unguarded, so it is for _PG_init() alone.
void follow_citus();

}  // namespace metagraph::pg
