// Creates and drops the schema that holds a tenant.
#pragma once

#include <string>
#include <vector>

#include "metagraph/pg/table_size.h"
#include "metagraph/pg/tenant.h"

namespace metagraph::pg {

/// Which tables the sharded stores have, in use or not.
struct Layout {
  int shards = 0;
  bool has_named_stores = false;

  /// In the order in which a reshard goes through them.
  std::vector<kcv::StoreId> sharded_stores() const;
};

Layout layout_of(const TenantNames& names);
/// For a call that may alter tables or stop all writers, before its session: waits for a move by
/// Citus to end, and holds off the next. A move waits for the transactions that have written, in a
/// way that no search for deadlocks sees. In those, this returns false instead.
bool await_move(const std::string& tenant, std::optional<Level> level);
/// Citus alters no table that it is moving. Throws Code::TenantFrozen, or holds off moves.
void require_no_move(const TenantNames& names);
/// Two that make the same table would fail, so they take turns by this, a transaction each.
Layout lock_layout(const Tenant& tenant);

/// Makes the empty tables, which belong to the current role and carry no grants. The large ones
/// lack their indexes until index_tenant(), so that a copy can fill them first.
void create_tenant_schema(const TenantNames& names, const Layout& layout);
void index_tenant(const TenantNames& names);

/// Both, for the shards that it lacks. Stray grants on other tables go too.
void create_missing_shards(const TenantNames& names, const Layout& layout);

bool has_shard(const TenantNames& names, kcv::StoreId store, int shard);

/// Writes the configuration that with_session() needs into a tenant's new, empty tables.
void configure_tenant(const TenantNames& names, int shards);
/// What a tenant's own tables say, whether or not it is listed. It runs as the current role.
int configured_shards(const TenantNames& names);

/// An empty table marks a tenant that has a policy on data. The system catalogs then tell which
/// tenants a query of the host database must open, and no other can make it fail.
bool has_data_guard(const TenantNames& names);
void set_data_guard(const TenantNames& names, bool is_guarded);

/// The statements that would undo the grants in the schema, other than the roles' levels.
std::vector<std::string> revocations_of_strays(const TenantNames& names);

/// False while a restore is under way, which makes each index after its table's rows.
bool has_all_indexes(const TenantNames& names);

/// The sum over the shards from `first` to before `end`.
TableSize measure_shards(const Tenant& tenant, kcv::StoreId store, int end, int first = 0);

/// Fails if an object outside the schema depends on it.
void drop_tenant_schema(const TenantNames& names);

/// Throws Code::TenantNotFound unless the schema has the tables that every call opens.
void require_tenant_schema(const TenantNames& names);

}  // namespace metagraph::pg
