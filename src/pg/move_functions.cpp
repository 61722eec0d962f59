// The steps by which a tenant goes to another database. docs/data-sources.md has their order.

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/cells.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/tenant_map.h"
#include "metagraph/pg/tenant_schema.h"
#include "metagraph/pg/tracking_map.h"

namespace metagraph::pg {
namespace {

constexpr const char* kDescription = R"sql(
  WITH parts AS (
    SELECT c.* FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = $2)
  SELECT jsonb_build_object(
    'format', $3, 'schema', $2, 'created_at', created_at, 'shards', shards,
    'tables', (SELECT jsonb_object_agg(relname, pg_table_size(oid)) FROM parts WHERE relkind = 'r'),
    'counters', (SELECT jsonb_object_agg(relname, pg_sequence_last_value(oid))
                 FROM parts WHERE relkind = 'S'),
    'members', (SELECT jsonb_object_agg(g.rolname, (
      SELECT jsonb_agg(m.rolname) FROM pg_roles m
      WHERE NOT m.rolsuper AND pg_has_role(m.oid, g.oid, 'USAGE'))) FROM pg_roles g
      WHERE g.rolname = ANY ($4)),
    'levels', (SELECT jsonb_object_agg(role, level) FROM (
      SELECT coalesce(rolname, 'PUBLIC') AS role,
             CASE WHEN bool_or(privilege_type = 'TRUNCATE') THEN 'admin'
                  WHEN bool_or(privilege_type = 'INSERT') THEN 'write' ELSE 'read' END AS level
      FROM parts, aclexplode(relacl) LEFT JOIN pg_roles r ON r.oid = grantee
      WHERE relname = 'access' AND grantee <> relowner GROUP BY 1) AS levels))
  FROM metagraph.tenant_map WHERE name = $1)sql";

// A role that a policy names, or a membership in it, that the other server has and this one lacks.
constexpr const char* kLackingRole = R"sql(
  SELECT CASE WHEN g.oid IS NULL THEN format('role %I does not exist', key)
              ELSE format('%I is no member of %I', m.rolname, key) END
  FROM jsonb_each($1::jsonb) LEFT JOIN pg_roles g ON g.rolname = key
  LEFT JOIN pg_roles m ON value ? m.rolname AND NOT pg_has_role(m.oid, g.oid, 'USAGE')
  WHERE g.oid IS NULL OR m.oid IS NOT NULL LIMIT 1)sql";

constexpr const char* kArrive = R"sql(
  INSERT INTO metagraph.tenant_map AS old (name, state, shards, created_at)
  VALUES ($1, 'arriving', $2, $3::timestamptz)
  ON CONFLICT (name) DO UPDATE
  SET (data_source, address, state, shards, created_at) =
      ('local', NULL, 'arriving', $2, excluded.created_at)
  WHERE old.data_source <> 'local' OR old.state = 'arriving')sql";

TenantNames names_in(const Call& call) { return TenantNames(std::string(call.bytes(0))); }

State local_state(const std::string& tenant) {
  const std::optional<Placement> placement = lock_placement(tenant);
  if (!placement || !placement->is_local()) throw_no_tenant(tenant);
  return placement->state;
}

void refuse_if_tracking(const std::string& tenant) {
  const Tracked tracked = tracked_by(tenant);
  if (tracked.schemas.empty()) return;
  throw Error(Code::NotMovable,
              cat("tenant ", in_quotes(tenant), " tracks the schema ",
                  in_quotes(*tracked.schemas.begin()), " of this database"),
              "Call untrack_schema() first. Its entities stay, and policies on its data end.");
}

Layout layout_in(json::Value tables) {
  Layout layout{0, tables.find(shard_name(kcv::StoreId::Named, 0)) != nullptr};
  while (tables.find(shard_name(kcv::StoreId::Edges, layout.shards)) != nullptr) ++layout.shards;
  kcv::check_shard_count(layout.shards);
  return layout;
}

void set_counters(const TenantNames& names, json::Value counters) {
  for (const auto& [name, last] : counters.members()) {
    if (const std::optional<std::int64_t> value = last.integer()) {
      run_sql("SELECT setval($1::regclass, $2)",
              {text_argument(names.table(identifier(name))), {INT8OID, Int64GetDatum(*value)}});
    }
  }
}

// Or a policy would silently stop denying.
void require_roles(json::Value members) {
  if (!members.is_object()) return;
  std::string lack;
  run_as_owner(kLackingRole, {text_argument(json::dump(members))},
               [&](const Datum* values, const bool*) { lack = bytes_of(values[0]); });
  if (lack.empty()) return;
  throw Error(Code::NotMovable, cat("the tenant's policies would not hold here: ", lack),
              "Give the roles that they name the same members on both servers.");
}

void drop_tables(const TenantNames& names) {
  if (const std::optional<Oid> owner = schema_owner(names)) {
    as_role(*owner, [&] { drop_tenant_schema(names); });
  }
}

}  // namespace

METAGRAPH_FUNCTION(record_move) {
  const std::string tenant = names_in(call).tenant();
  if (!lock_placement(tenant)) throw_no_tenant(tenant);
  if (call.is_null(1)) {
    run_as_owner(
        "UPDATE metagraph.tenant_map SET moving_from = NULL, moving_to = NULL WHERE name = $1",
        {text_argument(tenant)});
    return;
  }
  hold_data_source(std::string(call.bytes(1)));
  const std::uint64_t recorded =
      run_as_owner(R"sql(
    UPDATE metagraph.tenant_map SET moving_from = coalesce(moving_from, data_source), moving_to = $2
    WHERE name = $1 AND coalesce(moving_to, $2) = $2)sql",
                   {text_argument(tenant), text_argument(call.bytes(1))});
  if (recorded > 0) return;
  throw Error(Code::NotMovable, cat("tenant ", in_quotes(tenant), " is moving somewhere else"),
              "Finish that move, or undo it.");
}

METAGRAPH_FUNCTION(freeze_tenant) {
  const Tenant tenant = open_tenant(names_in(call).tenant(), Level::Admin, AccessShareLock);
  require_tenants_writable();
  wait_for_writers(tenant);  // Before the row, which some of them write.
  const std::string& name = tenant.names.tenant();
  if (local_state(name) == State::Active) set_state(name, State::Frozen);
}

METAGRAPH_FUNCTION(thaw_tenant) {
  const Tenant tenant = open_tenant(names_in(call).tenant(), Level::Admin, AccessShareLock);
  const std::string& name = tenant.names.tenant();
  if (local_state(name) != State::Active) set_state(name, State::Active);
  call_worker(tenant);
}

METAGRAPH_FUNCTION(describe_tenant) {
  const TenantNames names = names_in(call);
  ArrayArgument roles(TEXTOID);
  with_session(names.tenant(), Purpose::Read, Level::Admin, [&](TableSession& session) {
    const Policies policies = session.policies();
    for (const catalog::Policy& policy : *policies) {
      for (const catalog::NameList& list : {policy.roles, policy.except_roles}) {
        for (const std::string& role : list.value_or(std::vector<std::string>()))
          roles.add(std::string_view(role));
      }
    }
  });
  refuse_if_tracking(names.tenant());
  std::string description;
  run_as_owner(cat("SELECT (", kDescription, ")::text").c_str(),
               {text_argument(names.tenant()),
                text_argument(names.schema()),
                {INT4OID, Int32GetDatum(graph::kFormatVersion)},
                {TEXTARRAYOID, roles.datum()}},
               [&](const Datum* values, const bool* nulls) {
                 if (!nulls[0]) description = bytes_of(values[0]);
               });
  if (description.empty()) throw_no_tenant(names.tenant());
  call.set_result(json::parse(description, call.arena()));
}

METAGRAPH_FUNCTION(receive_tenant) {
  const TenantNames names = names_in(call);
  const json::Value description = call.json(1);
  if (description["format"].integer() != graph::kFormatVersion) {
    throw Error(Code::NotMovable,
                cat("the tenant is not in storage format ", graph::kFormatVersion),
                "Install the same release of metagraph on both servers.");
  }
  const Layout layout = layout_in(description["tables"]);
  const auto shards = static_cast<int>(description["shards"].integer().value_or(0));
  kcv::check_shard_count(shards);

  require_roles(description["members"]);
  const std::optional<Placement> before = lock_placement(names.tenant());
  if (run_as_owner(kArrive, {text_argument(names.tenant()),
                             {INT4OID, Int32GetDatum(shards)},
                             text_argument(description["created_at"].text())}) == 0) {
    throw_tenant_exists(names.tenant());
  }
  if (before && before->state != State::Absent) drop_tables(names);
  as_role(extension_owner(), [&] {
    create_tenant_schema(names, layout);
    set_data_guard(names, description["tables"].find("data_guard") != nullptr);
    set_counters(names, description["counters"]);
    for (const auto& [role, level] : description["levels"].members()) {
      set_level(names, std::string(role), parse_level(level.text()));
    }
  });
}

METAGRAPH_FUNCTION(admit_tenant) {
  const TenantNames names = names_in(call);
  if (local_state(names.tenant()) != State::Arriving) throw_tenant_exists(names.tenant());
  as_role(extension_owner(), [&] {
    if (!has_all_indexes(names)) index_tenant(names);
    configured_shards(names);  // It throws unless the tables hold a tenant.
  });
}

METAGRAPH_FUNCTION(discard_tenant) {
  const TenantNames names = names_in(call);
  const State state = lock_placement(names.tenant()).value_or(Placement()).state;
  if (state != State::Arriving && state != State::Left) return;
  drop_tables(names);
  if (state == State::Arriving) return unlist_tenant(names.tenant());
  set_state(names.tenant(), State::Absent);
}

}  // namespace metagraph::pg
