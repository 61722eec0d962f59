// A tenant's schema and tables, and who may use them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "metagraph/catalog/privileges.h"
#include "metagraph/kcv/store.h"
#include "metagraph/pg/guard.h"

namespace metagraph::pg {

using catalog::Level;

/// "read", "write" or "admin"; anything else throws.
Level parse_level(std::string_view name);
/// For a change of a tenant itself, or of its row in the meta table.
void require_tenants_writable();

/// The table that holds one shard of a store, without its schema.
std::string shard_name(kcv::StoreId store, int number);

/// The names in a tenant's schema. Those that are returned are quoted and qualified.
class TenantNames {
 public:
  /// Throws Code::BadRequest if `tenant` is empty or too long.
  explicit TenantNames(std::string tenant);

  const std::string& tenant() const { return tenant_; }
  /// Not quoted.
  std::string schema() const;
  std::string table(std::string_view name) const;
  std::string shard(kcv::StoreId store, int number) const;

 private:
  std::string tenant_;
};

struct Tenant {
  TenantNames names;
  Oid schema = InvalidOid;
  Oid owner = InvalidOid;
  Oid fence = InvalidOid;
  bool is_distributed = false;  ///< By Citus.

  /// A table or sequence of its schema. Throws Code::DamagedData if it is missing.
  Oid relation(const std::string& name) const;
};

/// Finds a tenant, checks that the current role has `level` in it, and locks its fence in
/// `fence_mode` until the transaction ends.
Tenant open_tenant(const std::string& name, std::optional<Level> level, LOCKMODE fence_mode);

/// For whatever changes a tenant: throws Code::TenantFrozen, or else keeps it from being frozen
/// until the transaction ends.
void require_thawed(const Tenant& tenant);
/// Waits for the transactions that have called require_thawed(), and holds up later ones.
void wait_for_writers(const Tenant& tenant);

/// It lives in the current memory context.
const char* role_name(Oid role);

bool has_level(Oid role, const std::string& tenant, Level level);
/// Acts as the current role. The role "public", in any case, is everyone unless there is such a
/// role.
void set_level(const TenantNames& names, const std::string& role, std::optional<Level> level);
/// The highest that it has.
std::optional<Level> level_of(Oid role, const std::string& tenant);
/// Throws Code::AccessDenied, with the statement that would give the role that level.
[[noreturn]] void throw_lacks_level(Oid role, const std::string& tenant, Level level);

/// Throws Code::TenantElsewhere, or Code::TenantNotFound with the statement that would create it.
[[noreturn]] void throw_no_tenant(const std::string& name);

/// The owner of the table that lists tenants, who also owns the tenants that are created.
Oid extension_owner();
/// None if there is no such schema.
std::optional<Oid> schema_owner(const TenantNames& names);

/// Runs `work` as `role`, with a search path and planner settings that the caller cannot affect.
void as_role(Oid role, const std::function<void()>& work);

}  // namespace metagraph::pg
