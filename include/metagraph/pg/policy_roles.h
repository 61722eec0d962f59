// Which policies concern a role. They name roles, so that a dump can carry them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "metagraph/catalog/rules.h"
#include "metagraph/pg/server.h"

namespace metagraph::pg {

/// A tenant's policies, in order of their names. Whoever holds it may keep it across sessions.
using Policies = std::shared_ptr<const std::vector<catalog::Policy>>;

/// Whether the role has the privileges of one of its roles, and of none of its exceptions.
bool concerns(const catalog::Policy& policy, Oid role);

/// Those of `policies` that concern the role, leaving out any that are about data alone.
std::vector<const catalog::Policy*> on_metadata_for(const Policies& policies, Oid role);

/// The names in the policy that no role has.
std::vector<std::string> missing_roles(const catalog::Policy& policy);

}  // namespace metagraph::pg
