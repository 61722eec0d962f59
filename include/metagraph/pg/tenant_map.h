// The meta table, which lists the tenants. These functions act as its owner.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metagraph/pg/placement.h"
#include "metagraph/pg/statements.h"

namespace metagraph::pg {

/// Like run_sql().
std::uint64_t run_as_owner(const char* sql, std::initializer_list<Argument> arguments = {},
                           const RowHandler& on_row = nullptr);

/// Waits for whoever is listing the same name. Throws Code::TenantExists.
void list_tenant(const std::string& name, int shards);
/// Throws Code::NotMovable while a move of it is recorded.
void unlist_tenant(const std::string& name);

[[noreturn]] void throw_tenant_exists(const std::string& name);

/// Nobody else can change it until the transaction ends.
std::optional<Placement> lock_placement(const std::string& name);
void set_state(const std::string& name, State state);

/// Keeps it from being removed until the transaction ends. Throws Code::DataSourceNotFound.
void hold_data_source(const std::string& name);

void set_listed_shards(const std::string& name, int shards);
bool has_last_error(const std::string& name);
/// Returns whether the tenant is listed and had another.
bool set_last_error(const std::string& name, const std::optional<std::string>& error);

struct Listing {
  std::string name;
  Oid schema = InvalidOid;
  bool has_error = false;
};

/// Those that are active here. None if the database lacks the extension.
std::vector<Listing> list_tenants();

}  // namespace metagraph::pg
