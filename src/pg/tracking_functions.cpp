// The SQL functions that start and stop tracking, and lead between relations and entities.

#include "metagraph/base/text.h"
#include "metagraph/catalog/renaming.h"
#include "metagraph/catalog/type_store.h"
#include "metagraph/formats/bundled_models.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/named_entities.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/tracking_backlog.h"
#include "metagraph/pg/transaction.h"
#include "metagraph/pg/versions.h"

namespace metagraph::pg {
namespace {

using catalog::Session;

bool owns_schema(Oid schema) {
  return guarded([&] { return owns(NamespaceRelationId, schema); });
}

// Returns its name as the server has it, which may be shorter.
std::string require_trackable(const std::string& name) {
  const Oid id = guarded([&] { return get_namespace_oid(name.c_str(), false); });
  const bool is_tenants = guarded([&] { return get_relname_relid("fence", id); }) != InvalidOid &&
                          name.starts_with("metagraph_");
  if (is_tenants || name == "metagraph" || (name.starts_with("pg_") && name != "pg_catalog")) {
    throw Error(Code::NotTrackable,
                cat("schema ", in_quotes(name), " is internal, and cannot be tracked"));
  }
  if (!owns_schema(id)) {
    throw Error(Code::AccessDenied,
                cat("must be owner of schema ", in_quotes(name), " to track it"));
  }
  return guarded([&] { return get_namespace_name(id); });
}

void add_model(const std::string& tenant) {
  with_session(tenant, Purpose::ChangeTypes, Level::Admin, [](Session& session) {
    types::TypeDefs defs = formats::bundled_definitions(std::array{std::string("postgres")});
    catalog::apply_change(session, types::import_types(session.types(), std::move(defs),
                                                       catalog::author_of(session)));
  });
}

void rename_database(const Tracked& before, const std::string& database) {
  if (const auto guid = guid_of(before.tenant, "pg_database", quoted_if_needed(before.database))) {
    writing(before.tenant,
            [&](Session& session) { catalog::rename(session, *guid, quoted_if_needed(database)); });
  }
  guarded([&] {
    ereport(NOTICE, errmsg("the entities of database \"%s\" are now named after \"%s\"",
                           before.database.c_str(), database.c_str()));
  });
}

std::set<Oid> relations_in(const std::string& schema) {
  std::set<Oid> relations;
  as_role(extension_owner(), [&] {
    run_sql(
        "SELECT oid FROM pg_class WHERE relnamespace = $1",
        {{OIDOID, ObjectIdGetDatum(find_schema(schema))}},
        [&](const Datum* values, const bool*) { relations.insert(DatumGetObjectId(values[0])); });
  });
  return relations;
}

// Returns the number of its tables and views.
std::int64_t catalog_schema(const Tracked& tracked, const std::string& schema) {
  // Those of other schemas may now link to these. The server's own have no recorded dependencies.
  std::set<Oid> candidates = relations_using({NamespaceRelationId, find_schema(schema)});
  if (schema == "pg_catalog") {
    for (const std::string& each : tracked.schemas) candidates.merge(relations_in(each));
  }
  TrackedChange change{.fates = catalogued_relations(tracked, schema), .schemas = {schema}};
  const bool is_known = !change.fates.empty();
  std::set<std::string> present;
  for (const Oid id : candidates) {
    const std::optional<ObjectName> name = tracked.name_of(DatabaseObject::relation(id));
    if (!name || !name->part.empty()) continue;
    change.relations.insert(id);
    if (name->schema == schema) present.insert(name->qualified(tracked.database));
  }
  std::erase_if(change.fates, [&](const Fate& fate) { return present.contains(fate.from.name); });
  skipping_refusals([&](Refusals refusals) {
    in_subtransaction([&] {
      apply(tracked, change, refusals);
      return true;
    });
  });
  if (is_known) require_no_kept_fates(tracked.tenant);
  return std::ssize(present);
}

}  // namespace

METAGRAPH_FUNCTION(track_schema) {
  const std::string tenant = call.tenant();
  bool has_model = false;
  with_session(tenant, Purpose::KeepBooks, Level::Admin, [&](Session& session) {
    has_model = session.types().find("pg_column_inheritance") != nullptr;
  });
  const std::string schema = require_trackable(std::string(call.bytes(0)));
  if (!has_model) add_model(tenant);

  const Tracked before = tracked_by(tenant);
  const std::string database = guarded([] { return get_database_name(MyDatabaseId); });
  catch_up(tenant);
  start_tracking(tenant, schema, database);
  if (!before.schemas.empty() && before.database != database) rename_database(before, database);
  catch_up(tenant);  // With the DDL that it has waited for.
  call.set_result(catalog_schema(tracked_by(tenant), schema));
}

METAGRAPH_FUNCTION(untrack_schema) {
  const std::string tenant = call.tenant();
  const std::string schema(call.bytes(0));
  require_writable("untrack_schema()");
  // A superuser must be able to end the warnings about a tenant that is broken or gone.
  if (!guarded(superuser)) open_tenant(tenant, Level::Admin, AccessShareLock);
  if (!stop_tracking(tenant, schema)) {
    throw Error(Code::NotTracked,
                cat("tenant ", in_quotes(tenant), " does not track schema ", in_quotes(schema)));
  }
}

METAGRAPH_FUNCTION(ref_relation) {
  if (call.is_null(0)) return;
  const Oid relation = DatumGetObjectId(call.datum(0));
  open_tenant(call.tenant(), Level::Read, AccessShareLock);
  const Tracked tracked = tracked_by(call.tenant());
  ObjectName name = require_tracked(tracked, DatabaseObject::relation(relation));
  if (!call.is_null(1)) {
    if (!name.part.empty()) {
      throw Error(Code::NotTracked, cat("index ", in_quotes(name.part), " has no columns"));
    }
    name = {"pg_column", name.schema, name.relation, std::string(call.bytes(1))};
  }
  call.set_result(require_guid(call.tenant(), name.type_name, name.qualified(tracked.database)));
}

METAGRAPH_FUNCTION(tracked_object) {
  if (call.is_null(0)) return;
  open_tenant(call.tenant(), Level::Read, AccessShareLock);
  const auto object = tracked_by(call.tenant()).object_called(call.bytes(0));
  if (!object) return;
  const std::string column = name_of(*object).value().part;
  call.add_row({Made{ObjectIdGetDatum(object->id)},
                object->column != 0 ? Field(std::string_view(column)) : Field()});
}

}  // namespace metagraph::pg
