// Which schemas each tenant tracks. The event triggers exist exactly while there are any.
// These functions act as the extension's owner, and see all that is committed by now.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "metagraph/pg/statements.h"
#include "metagraph/pg/system_catalogs.h"

namespace metagraph::pg {

/// What one tenant tracks.
struct Tracked {
  std::string tenant;
  /// The name that the database had when a schema was last added. A restore does not change it.
  std::string database;
  std::set<std::string> schemas;

  bool covers(const ObjectName& name) const { return schemas.contains(name.schema); }
  /// The object's name, if it has an entity in this tenant.
  std::optional<ObjectName> name_of(const DatabaseObject& object) const;
  /// The relation or column whose entity in this tenant would have that qualified name.
  std::optional<DatabaseObject> object_called(std::string_view qualified_name) const;
};

/// Like Tracked::name_of(), but throws Code::NotTracked with the reason.
ObjectName require_tracked(const Tracked& tracked, const DatabaseObject& object);

std::vector<Tracked> all_tracked();
/// The same, from the table tracking_map wherever it is.
std::vector<Tracked> all_tracked_in(Oid map);
/// With the schemas that open transactions are adding.
std::vector<Tracked> all_tracked_soon();
/// It has no schemas if the tenant tracks none.
Tracked tracked_by(const std::string& tenant);

/// Adds a schema, once the DDL that is under way in it has ended, and gives all of the tenant's the
/// name `database`. Until the transaction ends, keep_tracking_still() fails for it.
void start_tracking(const std::string& tenant, const std::string& schema,
                    const std::string& database);
/// For DDL: holds off start_tracking() in these schemas. Returns false if it is too late for that.
bool keep_tracking_still(const std::set<std::string>& schemas);

/// Until the transaction ends.
void lock_backlog(const std::string& tenant);

/// Removes one schema, or all. Returns whether there was any.
bool stop_tracking(const std::string& tenant, const std::optional<std::string>& schema);

void follow_renamed_schema(const std::string& from, const std::string& to);

/// Once the transaction commits, every connection hears of this as an invalidation of tracking_map.
/// It is for whatever may change the reach of a policy on data. The functions above call it.
void announce_change();

/// For a statement on the tables of tracking.
std::uint64_t run_on_latest_as_owner(const char* sql, std::initializer_list<Argument> arguments,
                                     const RowHandler& on_row = nullptr);

/// Visits the rows of a table of the extension without SQL, and so without privileges. It takes at
/// most three columns.
void scan_own_table(const char* name, const RowHandler& on_row);

}  // namespace metagraph::pg
