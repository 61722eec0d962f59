#include "metagraph/pg/tenant_map.h"

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/commit_gate.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/tenant.h"

namespace metagraph::pg {

std::uint64_t run_as_owner(const char* sql, std::initializer_list<Argument> arguments,
                           const RowHandler& on_row) {
  commit_gate::open();
  std::uint64_t count = 0;
  as_role(extension_owner(), [&] { count = run_sql(sql, arguments, on_row); });
  return count;
}

void list_tenant(const std::string& name, int shards) {
  if (run_as_owner(
          "INSERT INTO metagraph.tenant_map (name, shards) VALUES ($1, $2) ON CONFLICT DO NOTHING",
          {text_argument(name), {INT4OID, Int32GetDatum(shards)}}) == 0) {
    throw_tenant_exists(name);
  }
}

void throw_tenant_exists(const std::string& name) {
  const std::optional<Placement> other = placement_of(name);
  const bool is_remote = other && !other->is_local();
  throw Error(Code::TenantExists,
              cat("tenant ", in_quotes(name), " exists already",
                  is_remote ? cat(", on the data source ", in_quotes(other->data_source)) : ""));
}

std::optional<Placement> lock_placement(const std::string& name) {
  require_tenants_writable();
  run_as_owner("SELECT FROM metagraph.tenant_map WHERE name = $1 FOR UPDATE",
               {text_argument(name)});
  return placement_of(name);
}

void hold_data_source(const std::string& name) {
  if (name == kLocal ||
      run_as_owner("SELECT FROM metagraph.data_source_map WHERE name = $1 FOR KEY SHARE",
                   {text_argument(name)}) > 0) {
    return;
  }
  throw Error(Code::DataSourceNotFound, cat("data source ", in_quotes(name), " does not exist"),
              "The view metagraph.data_sources lists them.");
}

void set_state(const std::string& name, State state) {
  run_as_owner("UPDATE metagraph.tenant_map SET state = nullif($2, '') WHERE name = $1",
               {text_argument(name), text_argument(name_of(state))});
}

void unlist_tenant(const std::string& name) {
  if (run_as_owner("SELECT FROM metagraph.tenant_map WHERE name = $1 AND moving_to IS NOT NULL",
                   {text_argument(name)}) > 0) {
    throw Error(Code::NotMovable, cat("a move of tenant ", in_quotes(name), " is not over"),
                "Finish it, or undo it.");
  }
  run_as_owner("DELETE FROM metagraph.tenant_map WHERE name = $1", {text_argument(name)});
}

void set_listed_shards(const std::string& name, int shards) {
  run_as_owner("UPDATE metagraph.tenant_map SET shards = $2 WHERE name = $1",
               {text_argument(name), {INT4OID, Int32GetDatum(shards)}});
}

bool has_last_error(const std::string& name) {
  return run_as_owner("SELECT FROM metagraph.tenant_map WHERE name = $1 AND last_error IS NOT NULL",
                      {text_argument(name)}) > 0;
}

bool set_last_error(const std::string& name, const std::optional<std::string>& error) {
  return run_as_owner(R"sql(
           UPDATE metagraph.tenant_map
           SET last_error = nullif($2, ''), last_error_at = CASE WHEN $2 <> '' THEN now() END
           WHERE name = $1 AND coalesce(last_error, '') <> $2)sql",
                      {text_argument(name), text_argument(error.value_or(""))}) > 0;
}

std::vector<Listing> list_tenants() {
  std::vector<Listing> listings;
  if (guarded([] { return get_extension_oid("metagraph", true); }) == InvalidOid) return listings;
  run_as_owner(R"sql(
    SELECT name, n.oid, last_error IS NOT NULL
    FROM metagraph.tenant_map JOIN pg_namespace n ON nspname = ('metagraph_' || name)::name
    WHERE state = 'active')sql",
               {}, [&](const Datum* values, const bool*) {
                 const std::string_view name = bytes_of(values[0]);
                 listings.push_back(
                     {std::string(name), DatumGetObjectId(values[1]), DatumGetBool(values[2])});
               });
  return listings;
}

}  // namespace metagraph::pg
