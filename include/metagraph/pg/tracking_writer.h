// Makes a tenant's entities agree with the database.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "metagraph/pg/tracking_map.h"

namespace metagraph::pg {

/// What became of the object that an entity stands for.
struct Fate {
  std::string type_name;
  std::string name;
  std::string new_name;  ///< Empty if it was dropped.
};

/// What a tenant must learn. The members are applied in their order, so that several changes add
/// up to one by joining each.
struct TrackedChange {
  std::vector<Fate> fates;
  /// These are described as they are when the change is applied, and passed over if they are gone.
  std::set<std::string> schemas;
  std::set<Oid> relations;
  /// Lineage that the database does not remember, as JSON.
  std::vector<std::string> documents;

  bool empty() const {
    return fates.empty() && schemas.empty() && relations.empty() && documents.empty();
  }
};

/// It asks for no level: whoever may change the database may have that catalogued. Under an
/// isolation level with one snapshot it throws Code::ConcurrentChange if that is too old.
void apply(const Tracked& tracked, const TrackedChange& change);

/// The active tables and views that the tenant has in a schema, each as if it had been dropped.
std::vector<Fate> catalogued_relations(const Tracked& tracked, const std::string& schema);

}  // namespace metagraph::pg
