// Creates and drops the schema that holds a tenant.
#pragma once

#include "metagraph/pg/tenant.h"

namespace metagraph::pg {

/// Makes the empty tables, which belong to the current role and carry no grants.
void create_tenant_schema(const TenantNames& names, int shards);

/// Fails if an object outside the schema depends on it.
void drop_tenant_schema(const TenantNames& names);

/// Throws Code::TenantNotFound unless the schema has the tables that every call opens.
void require_tenant_schema(const TenantNames& names);

}  // namespace metagraph::pg
