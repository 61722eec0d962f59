// What a tenant must learn from DDL, in a form that can wait while the database changes further.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/pg/query_lineage.h"
#include "metagraph/pg/tracking_map.h"

namespace metagraph::pg {

/// A qualified name, as the command saw it.
struct Place {
  std::string name;
  /// The schema or relation with whose name it starts, and that name.
  Oid parent = InvalidOid;
  std::string parent_name;

  static Place of(const ObjectName& name, const std::string& database);
};

/// What became of the object that an entity stands for.
struct Fate {
  std::string type_name;
  Place from;
  Place to;

  bool is_drop() const { return to.name.empty(); }
};

/// The members are applied in their order, so that several changes add up to one by joining each.
struct TrackedChange {
  std::vector<Fate> fates;
  /// These are described as they are when the change is applied, and passed over if they are gone.
  std::set<std::string> schemas;
  std::set<Oid> relations;
  /// Of tables that queries made, which the database does not remember.
  std::vector<QueryLineage> creations;

  bool empty() const {
    return fates.empty() && schemas.empty() && relations.empty() && creations.empty();
  }
  void add(const TrackedChange& later);
};

/// The fates with the names that the tenant will have when each one's turn comes. Those differ if
/// another transaction was renaming a parent while the command ran.
std::vector<Fate> with_present_parents(const Tracked& tracked, std::vector<Fate> fates);

/// All but the relations. In another database, as after a restore, its OIDs are not read back.
std::string to_json(const TrackedChange& change);
TrackedChange change_from_json(std::string_view text);

}  // namespace metagraph::pg
