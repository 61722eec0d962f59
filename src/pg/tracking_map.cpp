#include "metagraph/pg/tracking_map.h"

#include <array>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/lists.h"
#include "metagraph/pg/table_scan.h"
#include "metagraph/pg/tenant.h"

namespace metagraph::pg {
namespace {

// The server itself locks only part 0 of a schema.
constexpr uint16 kTrackingPart = 1;
constexpr uint16 kBacklogPart = 2;

std::uint64_t change_map(const char* sql, std::initializer_list<Argument> arguments) {
  const std::uint64_t count = run_on_latest_as_owner(sql, arguments);
  announce_change();
  return count;
}

// Otherwise one caller might drop the triggers that another has just found to be there.
void take_turn_with_triggers() {
  guarded([] { LockDatabaseObject(EventTriggerRelationId, InvalidOid, 0, ExclusiveLock); });
}

// They are no members of the extension, which a restore would create before the data.
void settle_triggers() {
  const bool are_needed = !all_tracked().empty();
  for (const char* event : {"ddl_command_start", "ddl_command_end"}) {
    const std::string name = cat("metagraph_", event);
    if (are_needed == (guarded([&] { return get_event_trigger_oid(name.c_str(), true); }) != 0)) {
      continue;
    }
    as_role(extension_owner(), [&] {
      run_sql(are_needed ? cat("CREATE EVENT TRIGGER ", name, " ON ", event,
                               " EXECUTE FUNCTION metagraph.track_ddl(); ALTER EVENT TRIGGER ",
                               name, " ENABLE ALWAYS")
                         : cat("DROP EVENT TRIGGER ", name));
    });
  }
}

Oid own_table(const char* name) {
  return guarded([&] { return get_relname_relid(name, get_namespace_oid("metagraph", false)); });
}

void scan_table(Oid table, Snapshot snapshot, const RowHandler& on_row) {
  guarded([&] {
    for_each_row({.table = table, .snapshot = snapshot}, [&](HeapTuple row, TupleDesc columns) {
      std::array<Datum, 3> values{};
      std::array<bool, 3> nulls{};
      for (int i = 0; i < std::ssize(values); ++i) {
        values[i] = heap_getattr(row, i + 1, columns, &nulls[i]);
      }
      on_row(values.data(), nulls.data());
    });
  });
}

std::vector<Tracked> read_map(Oid map, Snapshot snapshot) {
  std::vector<Tracked> all;
  scan_table(map, snapshot, [&](const Datum* values, const bool*) {
    const std::string_view tenant = bytes_of(values[0]);
    const std::string_view schema = bytes_of(values[1]);
    const std::string_view database = bytes_of(values[2]);
    auto place = std::ranges::lower_bound(all, tenant, std::less(), &Tracked::tenant);
    if (place == all.end() || place->tenant != tenant) {
      place = all.insert(place, {std::string(tenant), std::string(database)});
    }
    place->schemas.emplace(schema);
  });
  return all;
}

}  // namespace

std::uint64_t run_on_latest_as_owner(const char* sql, std::initializer_list<Argument> arguments,
                                     const RowHandler& on_row) {
  std::uint64_t count = 0;
  as_role(extension_owner(), [&] { count = run_on_latest(sql, arguments, on_row); });
  return count;
}

void scan_own_table(const char* name, const RowHandler& on_row) {
  scan_table(own_table(name), nullptr, on_row);
}

std::optional<ObjectName> Tracked::name_of(const DatabaseObject& object) const {
  std::optional<ObjectName> name = pg::name_of(object);
  return name && covers(*name) ? name : std::nullopt;
}

std::optional<DatabaseObject> Tracked::object_called(std::string_view qualified_name) const {
  std::string text(qualified_name);
  List* parts = NIL;
  if (!guarded([&] { return SplitIdentifierString(text.data(), '.', &parts); })) return {};
  const auto part = items<char>(parts);
  if (part.size() < 3 || part.size() > 4) return {};
  const Oid relation = guarded([&] { return find_relation(part[1], part[2]); });
  const int column = part.size() == 4 ? guarded([&] { return get_attnum(relation, part[3]); }) : 0;
  const auto object = DatabaseObject::relation(relation, column);
  const std::optional<ObjectName> name = name_of(object);
  return name && name->qualified(database) == qualified_name ? std::optional(object) : std::nullopt;
}

void announce_change() {
  const Oid map = own_table("tracking_map");
  guarded([&] { CacheInvalidateRelcacheByRelid(map); });
}

ObjectName require_tracked(const Tracked& tracked, const DatabaseObject& object) {
  const std::optional<ObjectName> name = name_of(object);
  if (!name) {
    const char* relation = guarded([&] { return get_rel_name(object.id); });
    throw Error(Code::NotTracked,
                cat("relation ", relation != nullptr ? in_quotes(relation) : cat(object.id),
                    " is not a table, view or index"));
  }
  if (tracked.covers(*name)) return *name;
  throw Error(Code::NotTracked,
              cat("relation ", in_quotes(name->relation), " is in schema ", in_quotes(name->schema),
                  ", which tenant ", in_quotes(tracked.tenant), " does not track"),
              "An administrator can track it with metagraph.track_schema().");
}

std::vector<Tracked> all_tracked() { return all_tracked_in(own_table("tracking_map")); }

std::vector<Tracked> all_tracked_in(Oid map) { return read_map(map, nullptr); }

std::vector<Tracked> all_tracked_soon() {
  SnapshotData uncommitted_too{};
  InitDirtySnapshot(uncommitted_too);
  return read_map(own_table("tracking_map"), &uncommitted_too);
}

Tracked tracked_by(const std::string& tenant) {
  for (Tracked& tracked : all_tracked()) {
    if (tracked.tenant == tenant) return std::move(tracked);
  }
  return {tenant};
}

void start_tracking(const std::string& tenant, const std::string& schema,
                    const std::string& database) {
  take_turn_with_triggers();
  change_map(R"sql(
    WITH renamed AS (
      UPDATE metagraph.tracking_map SET database_name = $3 WHERE tenant = $1 AND database_name <> $3)
    INSERT INTO metagraph.tracking_map SELECT $1, $2, $3
    WHERE NOT EXISTS (SELECT FROM metagraph.tracking_map WHERE (tenant, schema_name) = ($1, $2)))sql",
             {text_argument(tenant), text_argument(schema), text_argument(database)});
  settle_triggers();
  // Only now, so that DDL which meets this lock finds the row.
  guarded([&] {
    const Oid id = get_namespace_oid(schema.c_str(), false);
    LockDatabaseObject(NamespaceRelationId, id, 0, AccessShareLock);
    LockDatabaseObject(NamespaceRelationId, id, kTrackingPart, ExclusiveLock);
  });
}

bool keep_tracking_still(const std::set<std::string>& schemas) {
  return std::ranges::all_of(schemas, [](const std::string& schema) {
    LOCKTAG tag;
    SET_LOCKTAG_OBJECT(tag, MyDatabaseId, NamespaceRelationId, find_schema(schema), kTrackingPart);
    return guarded([&] { return LockAcquire(&tag, ShareLock, false, true); }) !=
           LOCKACQUIRE_NOT_AVAIL;
  });
}

void lock_backlog(const std::string& tenant) {
  const Oid schema = find_schema(TenantNames(tenant).schema());
  guarded([&] { LockDatabaseObject(NamespaceRelationId, schema, kBacklogPart, ExclusiveLock); });
}

bool stop_tracking(const std::string& tenant, const std::optional<std::string>& schema) {
  if (tracked_by(tenant).schemas.empty()) return false;
  take_turn_with_triggers();
  const std::uint64_t count = change_map(
      "DELETE FROM metagraph.tracking_map WHERE tenant = $1 AND ($2 OR schema_name = $3)",
      {text_argument(tenant),
       {BOOLOID, BoolGetDatum(!schema)},
       text_argument(schema.value_or(""))});
  if (tracked_by(tenant).schemas.empty()) {
    change_map("DELETE FROM metagraph.tracking_backlog WHERE tenant = $1", {text_argument(tenant)});
  }
  settle_triggers();
  return count > 0;
}

void follow_renamed_schema(const std::string& from, const std::string& to) {
  // The new name may be listed still, for a schema that was dropped.
  change_map(R"sql(
    WITH old AS (DELETE FROM metagraph.tracking_map WHERE schema_name = $1 RETURNING *)
    INSERT INTO metagraph.tracking_map SELECT tenant, $2, database_name FROM old
    WHERE tenant NOT IN (SELECT tenant FROM metagraph.tracking_map WHERE schema_name = $2))sql",
             {text_argument(from), text_argument(to)});
}

}  // namespace metagraph::pg
