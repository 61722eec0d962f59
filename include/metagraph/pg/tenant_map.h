// The meta table, which lists the tenants. These functions act as its owner.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metagraph/pg/guard.h"

namespace metagraph::pg {

/// Waits for whoever is listing the same name. Throws Code::TenantExists.
void list_tenant(const std::string& name, int shards);
void unlist_tenant(const std::string& name);

void set_listed_shards(const std::string& name, int shards);
bool has_last_error(const std::string& name);
/// Returns whether the tenant is listed and had another.
bool set_last_error(const std::string& name, const std::optional<std::string>& error);

struct Listing {
  std::string name;
  Oid schema = InvalidOid;
  bool has_error = false;
};

/// Those that have a schema here. None if the database lacks the extension.
std::vector<Listing> list_tenants();

}  // namespace metagraph::pg
