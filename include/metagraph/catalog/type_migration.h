// What a change of types means for the entities that are stored.
#pragma once

#include "metagraph/catalog/session.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

/// Throws Code::TypeInUse if stored entities or relationships could not be read under `next`.
void check_instances(Session& session, const types::Registry& next);

/// Rewrites the entities that the session's types and `next` would store differently.
void migrate_instances(Session& session, const types::Registry& next);

}  // namespace metagraph::catalog
