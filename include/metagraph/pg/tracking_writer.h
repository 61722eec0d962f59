// Makes a tenant's entities agree with the database.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "metagraph/pg/tracked_change.h"

namespace metagraph::pg {

/// What to do if the catalog refuses a part of a change, as it would each time.
enum class Refusals {
  Throw,
  Skip  ///< With a warning. Each part then takes a subtransaction.
};

/// It asks for no level: whoever may change the database may have that catalogued. Under an
/// isolation level with one snapshot it throws Code::ConcurrentChange if that is too old.
void apply(const Tracked& tracked, const TrackedChange& change, Refusals refusals);

/// Calls `work` with Throw and, if there was a refusal, again with Skip. It must undo what it did.
void skipping_refusals(const std::function<void(Refusals)>& work);

/// Says that the tenant lacks something, but which tenant and why only to those who may read it.
void warn_of_gap(const std::string& tenant, std::string_view gap, std::string_view reason,
                 std::string_view hint);

/// The active tables and views that the tenant has in a schema, each as if it had been dropped.
/// Those that only a sync has written are left to it.
std::vector<Fate> catalogued_relations(const Tracked& tracked, const std::string& schema);

}  // namespace metagraph::pg
