#include "metagraph/pg/tenant.h"

#include <array>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/kcv/shards.h"
#include "metagraph/pg/citus.h"
#include "metagraph/pg/placement.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/table_scan.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {
namespace {

constexpr std::string_view kSchemaPrefix = "metagraph_";
constexpr std::size_t kLongestName = NAMEDATALEN - 1 - kSchemaPrefix.size();

// The privileges on the table "access" that stand for a level.
struct LevelInfo {
  std::string_view privileges;
  AclMode needed;
};

// Not UPDATE or DELETE for administrators, since pg_write_all_data has those.
constexpr std::array<LevelInfo, 3> kLevels{{{"SELECT", ACL_SELECT},
                                            {"SELECT, INSERT", ACL_INSERT},
                                            {"SELECT, INSERT, TRUNCATE", ACL_TRUNCATE}}};

// Every statement probes an index for each row of its arguments. That is right for a table of any
// size, but a plan that is made while the table is small and then kept might not do it.
constexpr std::array<std::pair<const char*, const char*>, 10> kSettings{{
    {"search_path", "pg_catalog, pg_temp"},
    {"enable_seqscan", "off"},
    {"enable_indexscan", "on"},
    {"enable_bitmapscan", "on"},
    {"gin_fuzzy_search_limit", "0"},
    {"work_mem", "64MB"},  // With less, the bitmap of a common word loses its rows.
    {"enable_tidscan", "on"},
    {"enable_sort", "off"},
    {"enable_memoize", "off"},
    {"jit", "off"},
}};

const LevelInfo& info_of(Level level) { return kLevels[static_cast<std::size_t>(level)]; }

std::string literal(std::string_view text) {
  std::string quoted = "'";
  for (const char c : abridged(text)) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + '\'';
}

// A real role called "Public" must not be taken for everyone.
std::string role_in_sql(const std::string& role) {
  const bool may_be_everyone = equal_ignoring_case(role, "public");
  const Oid found = guarded([&] { return get_role_oid(role.c_str(), may_be_everyone); });
  return found == InvalidOid ? "PUBLIC" : identifier(role);
}

Oid tenant_map() { return get_relname_relid("tenant_map", get_namespace_oid("metagraph", false)); }

Oid require_table(const TenantNames& names, const char* table) {
  const std::string schema = names.schema();
  const Oid found = guarded([&] { return find_relation(schema.c_str(), table); });
  if (found == InvalidOid) throw_no_tenant(names.tenant());
  return found;
}

}  // namespace

void throw_lacks_level(Oid role, const std::string& tenant, Level level) {
  throw Error(Code::AccessDenied,
              cat("permission denied for tenant ", in_quotes(tenant), ": this needs the level ",
                  in_quotes(name_of(level))),
              cat("An administrator can run SELECT metagraph.grant_tenant(", literal(tenant), ", ",
                  literal(role_name(role)), ", ", literal(name_of(level)), ");"));
}

Level parse_level(std::string_view name) {
  for (const Level level : {Level::Read, Level::Write, Level::Admin}) {
    if (equal_ignoring_case(name, name_of(level))) return level;
  }
  throw Error(Code::BadRequest, cat(in_quotes(name), " is not a level"),
              "The levels are read, write and admin.");
}

void require_tenants_writable() { require_writable("a change to a tenant"); }

std::string shard_name(kcv::StoreId store, int number) {
  const std::string_view name = kcv::store_name(store);
  return kcv::is_sharded(store) ? cat(name, '_', number) : std::string(name);
}

TenantNames::TenantNames(std::string tenant) : tenant_(std::move(tenant)) {
  if (tenant_.empty() || tenant_.size() > kLongestName) {
    throw Error(Code::BadRequest, cat("the tenant name ", in_quotes(tenant_), " is not 1 to ",
                                      kLongestName, " bytes long"));
  }
}

std::string TenantNames::schema() const { return cat(kSchemaPrefix, tenant_); }

std::string TenantNames::table(std::string_view name) const {
  return cat(identifier(schema()), '.', name);
}

std::string TenantNames::shard(kcv::StoreId store, int number) const {
  return table(shard_name(store, number));
}

void throw_no_tenant(const std::string& name) {
  refuse_if_elsewhere(name);
  if (citus::is_worker()) {
    throw Error(
        Code::TenantElsewhere, "the catalog can be called only on the coordinator of Citus",
        "Citus sends a query on distributed tables to a worker. Read them in a MATERIALIZED "
        "WITH query, and call the function outside it.");
  }
  throw Error(Code::TenantNotFound, cat("tenant ", in_quotes(name), " does not exist"),
              cat("SELECT metagraph.create_tenant(", literal(name), ");"));
}

Oid extension_owner() {
  return guarded([] {
    Relation map = table_open(tenant_map(), AccessShareLock);
    const Oid owner = map->rd_rel->relowner;
    table_close(map, NoLock);
    return owner;
  });
}

std::optional<Oid> schema_owner(const TenantNames& names) {
  const std::string schema = names.schema();
  return guarded([&]() -> std::optional<Oid> {
    HeapTuple row = SearchSysCache1(NAMESPACENAME, CStringGetDatum(schema.c_str()));
    if (!HeapTupleIsValid(row)) return std::nullopt;
    const Oid owner = reinterpret_cast<Form_pg_namespace>(GETSTRUCT(row))->nspowner;
    ReleaseSysCache(row);
    return owner;
  });
}

const char* role_name(Oid role) {
  return guarded([&] { return GetUserNameFromId(role, false); });
}

bool has_level(Oid role, const std::string& tenant, Level level) {
  const Oid access = require_table(TenantNames(tenant), "access");
  return guarded([&] { return pg_class_aclcheck(access, role, info_of(level).needed); }) ==
         ACLCHECK_OK;
}

void set_level(const TenantNames& names, const std::string& role, std::optional<Level> level) {
  const std::string access = names.table("access");
  const std::string grantee = role_in_sql(role);
  run_sql(cat("REVOKE ALL ON ", access, " FROM ", grantee));
  if (level) run_sql(cat("GRANT ", info_of(*level).privileges, " ON ", access, " TO ", grantee));
}

std::optional<Level> level_of(Oid role, const std::string& tenant) {
  for (const Level level : {Level::Admin, Level::Write, Level::Read}) {
    if (has_level(role, tenant, level)) return level;
  }
  return std::nullopt;
}

Oid Tenant::relation(const std::string& name) const {
  const Oid found = guarded([&] { return get_relname_relid(name.c_str(), schema); });
  if (found == InvalidOid) throw_damaged(cat(names.table(name), " is missing"));
  return found;
}

Tenant open_tenant(const std::string& name, std::optional<Level> level, LOCKMODE fence_mode) {
  Tenant tenant{TenantNames(name)};
  if (!is_listed(name)) throw_no_tenant(name);
  // It may be dropped, and even made again, while this waits for the lock.
  for (Oid fence = InvalidOid; (fence = require_table(tenant.names, "fence")) != tenant.fence;
       tenant.fence = fence) {
    if (level && !has_level(GetUserId(), name, *level))
      throw_lacks_level(GetUserId(), name, *level);
    lock_table(fence, fence_mode);
  }
  tenant.schema = guarded([&] { return get_rel_namespace(tenant.fence); });
  tenant.is_distributed = guarded([&] { return citus::is_distributed(tenant.fence); });
  tenant.owner = schema_owner(tenant.names).value();
  return tenant;
}

void require_thawed(const Tenant& tenant) {
  lock_table(tenant.relation("access"), RowShareLock);
  const std::string& name = tenant.names.tenant();
  // Not the row that open_tenant() read: a move may have frozen it before this had the lock.
  const std::optional<Placement> placement = placement_of(name);
  if (!placement || !placement->is_local()) throw_no_tenant(name);
  if (placement->state == State::Active) return;
  throw Error(Code::TenantFrozen,
              cat("tenant ", in_quotes(name), " is frozen, and takes no writes"),
              "It may be moving to another data source. Try again later.");
}

void wait_for_writers(const Tenant& tenant) {
  lock_table(tenant.relation("access"), ExclusiveLock);
}

void as_role(Oid role, const std::function<void()>& work) {
  Oid caller = InvalidOid;
  int context = 0;
  GetUserIdAndSecContext(&caller, &context);
  SetUserIdAndSecContext(role,
                         context | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
  const int nesting = guarded(NewGUCNestLevel);
  for (const auto& [setting, value] : kSettings) set_for_now(setting, value);
  work();  // If it throws, the abort restores the role and the settings.
  guarded([&] {
    AtEOXact_GUC(true, nesting);
    SetUserIdAndSecContext(caller, context);
  });
}

}  // namespace metagraph::pg
