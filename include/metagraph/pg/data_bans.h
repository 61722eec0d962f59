// What a tenant's policies on data say about one relation of the host database.
//
// These functions read all that is committed by now, whatever the isolation level, and keep no
// locks. A tenant that has been dropped meanwhile has no policies.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "metagraph/pg/policy_roles.h"
#include "metagraph/pg/tracking_map.h"

namespace metagraph::pg {

/// A column that the roles of a policy may not read.
struct Ban {
  int column = 0;  ///< 0 for the whole relation.
  std::shared_ptr<const catalog::Policy> policy;
  std::string object;  ///< For a message: `column "ssn" of relation "people"`.
  std::string reason;  ///< A clause that names the policy, and the tag if there is one.
  graph::Symbol tag = graph::Symbol::None;
};

struct Bans {
  std::vector<Ban> list;
  std::set<Oid> consulted;  ///< The relations whose definitions they depend on.
};

/// The relations that can show rows of this one, or whose rows it can show: itself, and its
/// ancestors and descendants, by inheritance or as partitions.
std::set<Oid> family_of(Oid relation);

/// Whether read_bans() could find any.
bool may_have_bans(const Tracked& tracked, Oid relation, const std::set<Oid>& family);

/// With those that are not about data.
Policies latest_policies(const std::string& tenant);

/// A column is banned if a policy denies data-read on its entity, or on that of its namesake in the
/// family, and all columns are if it denies it on a relation's. What lacks its entity may have any
/// tag. A view inherits the bans of its sources, but for those of a tag that its process blocks.
Bans read_bans(const Tracked& tracked, Oid relation);

}  // namespace metagraph::pg
