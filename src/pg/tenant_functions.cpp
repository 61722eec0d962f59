// The SQL functions that create, drop and share tenants.

#include "metagraph/base/text.h"
#include "metagraph/catalog/type_store.h"
#include "metagraph/formats/bundled_models.h"
#include "metagraph/kcv/shards.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/placement.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/tenant_map.h"
#include "metagraph/pg/tenant_schema.h"
#include "metagraph/pg/tracking_map.h"

namespace metagraph::pg {
namespace {

Tenant open_to_alter(const std::string& name, LOCKMODE fence_mode) {
  if (!await_move(name, Level::Admin)) require_no_move(TenantNames(name));
  Tenant tenant = open_tenant(name, Level::Admin, fence_mode);
  require_thawed(tenant);
  return tenant;
}

void change_level(Call& call, std::optional<Level> level) {
  require_tenants_writable();
  // Two changes of one table's privileges at once would fail, so they take turns.
  const Tenant tenant = open_to_alter(std::string(call.bytes(0)), ShareUpdateExclusiveLock);
  as_role(tenant.owner, [&] { set_level(tenant.names, std::string(call.bytes(1)), level); });
}

std::vector<std::string> models_of(const Call& call, int argument) {
  std::vector<std::string> models;
  if (call.is_null(argument)) {
    for (const formats::BundledModel& model : formats::bundled_models()) {
      models.emplace_back(model.name);
    }
  } else {
    for (const std::string_view model : call.strings(argument)) models.emplace_back(model);
  }
  return models;
}

}  // namespace

METAGRAPH_FUNCTION(create_tenant) {
  require_tenants_writable();
  const TenantNames names{std::string(call.bytes(0))};
  const int shards = call.integer(1);
  kcv::check_shard_count(shards);
  types::TypeDefs definitions = formats::bundled_definitions(models_of(call, 2));

  const Oid creator = GetUserId();
  const Oid owner = extension_owner();
  list_tenant(names.tenant(), shards);  // First, so that only one caller makes the schema.
  as_role(owner, [&] {
    if (schema_owner(names)) {
      throw Error(Code::TenantExists, cat("schema ", in_quotes(names.schema()), " exists already"),
                  "If it holds a tenant, adopt it with metagraph.attach_tenant().");
    }
    create_tenant_schema(names, {shards});
    index_tenant(names);
    configure_tenant(names, shards);
    if (!guarded([&] { return has_privs_of_role(creator, owner); })) {
      set_level(names, role_name(creator), Level::Admin);
    }
  });
  if (!definitions.empty()) {
    with_session(names.tenant(), Purpose::ChangeTypes, Level::Admin,
                 [&](catalog::Session& session) {
                   catalog::install_types(session, std::move(definitions));
                 });
  }
  call.set_result(std::string_view(names.tenant()));
}

METAGRAPH_FUNCTION(attach_tenant) {
  require_tenants_writable();
  const TenantNames names{std::string(call.bytes(0))};
  const std::optional<Oid> owner = schema_owner(names);
  if (!owner) {
    throw Error(Code::TenantNotFound, cat("schema ", in_quotes(names.schema()), " does not exist"));
  }
  require_tenant_schema(names);
  int shards = 0;
  as_role(*owner, [&] { shards = configured_shards(names); });
  list_tenant(names.tenant(), shards);
  call.set_result(std::string_view(names.tenant()));
}

METAGRAPH_FUNCTION(drop_tenant) {
  require_tenants_writable();
  const TenantNames names{std::string(call.bytes(0))};
  // If its schema was dropped by hand, only the row is left, which a superuser may remove.
  const bool only_listed = !schema_owner(names) && is_listed(names.tenant()) && guarded(superuser);
  if (!only_listed) {
    const Tenant tenant = open_to_alter(names.tenant(), AccessExclusiveLock);
    as_role(tenant.owner, [&] { drop_tenant_schema(names); });
  }
  stop_tracking(names.tenant(), std::nullopt);
  unlist_tenant(names.tenant());
}

METAGRAPH_FUNCTION(grant_tenant) { change_level(call, parse_level(call.bytes(2))); }

METAGRAPH_FUNCTION(revoke_tenant) { change_level(call, std::nullopt); }

METAGRAPH_FUNCTION(require_level) {
  open_tenant(call.tenant(), parse_level(call.bytes(0)), AccessShareLock);
}

}  // namespace metagraph::pg
