// The SQL functions that name other databases, and note which tenants they have.

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/tenant.h"
#include "metagraph/pg/tenant_map.h"

namespace metagraph::pg {
namespace {

constexpr std::size_t kLongestName = 63;
constexpr std::size_t kLongestAddress = 1000;

// The two forms that libpq reads.
constexpr const char* kAddress =
    R"(^(postgres(ql)?://\S+|(\s*\w+\s*=\s*('([^'\\]|\\.)*'|([^\s'\\]|\\.)+))+\s*)$)";
// As an option, after a URL's user, or under a name that is percent-encoded.
constexpr const char* kSecret =
    R"((password|secret|scram_\w+_key)\s*=|^\w+://[^/@]*:[^/@]*@|[?&][^=&]*%)";

bool matches(std::string_view text, const char* pattern) {
  return run_as_owner("SELECT WHERE $1 ~* $2", {text_argument(text), text_argument(pattern)}) > 0;
}

// The messages do not quote it, since it may hold a password.
Argument checked_address(std::string_view address) {
  if (address.size() > kLongestAddress) {
    throw Error(Code::LimitExceeded, cat("an address has at most ", kLongestAddress, " bytes"));
  }
  if (matches(address, kSecret)) {
    throw Error(Code::InvalidParameters,
                "an address may not hold a password, as any role can read it",
                "Put it in the password file of each client, such as ~/.pgpass.");
  }
  if (!matches(address, kAddress)) {
    throw Error(Code::InvalidParameters, "the address is neither a URL nor a connection string",
                "Write it like postgresql://db2/catalog, or host=db2 dbname=catalog.");
  }
  return text_argument(address);
}

void check_name(std::string_view name) {
  if (name == kLocal) {
    throw Error(Code::InvalidParameters, "the data source \"local\" is always this database");
  }
  if (name.empty() || name.size() > kLongestName) {
    throw Error(Code::InvalidParameters,
                cat("the name of a data source has 1 to ", kLongestName, " bytes"));
  }
}

// A tenant that is on it, or moving from or to it.
std::optional<std::string> user_of(const std::string& data_source) {
  std::optional<std::string> tenant;
  run_as_owner(R"sql(
    SELECT name FROM metagraph.tenant_map
    WHERE $1 IN (data_source, moving_from, moving_to) AND address IS NULL ORDER BY 1 LIMIT 1)sql",
               {text_argument(data_source)},
               [&](const Datum* values, const bool*) { tenant = bytes_of(values[0]); });
  return tenant;
}

void forget(const std::string& tenant, const std::optional<Placement>& placement) {
  if (!placement) throw_no_tenant(tenant);
  if (placement->state != State::Absent) {
    throw Error(Code::NotMovable, cat("tenant ", in_quotes(tenant), " has tables in this database"),
                "Use drop_tenant(), or discard_tenant() for those that a move has left behind.");
  }
  unlist_tenant(tenant);
}

}  // namespace

METAGRAPH_FUNCTION(add_data_source) {
  const std::string_view name = call.bytes(0);
  check_name(name);
  const std::uint64_t written =
      run_as_owner(R"sql(
    INSERT INTO metagraph.data_source_map AS old (name, address) VALUES ($1, $2)
    ON CONFLICT (name) DO UPDATE SET address = $2 WHERE $3 OR old.address = $2)sql",
                   {text_argument(name), checked_address(call.bytes(1)), {BOOLOID, call.datum(2)}});
  if (written > 0) return;
  throw Error(Code::DataSourceExists, cat("data source ", in_quotes(name), " exists already"),
              "To change its address, pass replace => true.");
}

METAGRAPH_FUNCTION(remove_data_source) {
  const std::string name(call.bytes(0));
  check_name(name);
  hold_data_source(name);
  run_as_owner("DELETE FROM metagraph.data_source_map WHERE name = $1", {text_argument(name)});
  if (const std::optional<std::string> tenant = user_of(name)) {
    throw Error(Code::DataSourceInUse,
                cat("data source ", in_quotes(name), " has the tenant ", in_quotes(*tenant)),
                "Move the tenant, or forget it with place_tenant(name, NULL).");
  }
}

METAGRAPH_FUNCTION(set_standbys) {
  const std::string name(call.bytes(0));
  hold_data_source(name);
  ArrayArgument addresses(TEXTOID);
  for (const std::string_view address :
       call.is_null(1) ? std::vector<std::string_view>() : call.strings(1)) {
    checked_address(address);
    addresses.add(address);
  }
  run_as_owner(R"sql(
    INSERT INTO metagraph.data_source_map
    SELECT name, address, $2 FROM metagraph.data_sources WHERE name = $1
    ON CONFLICT (name) DO UPDATE SET standbys = $2)sql",
               {text_argument(name), {TEXTARRAYOID, addresses.datum()}});
}

METAGRAPH_FUNCTION(place_tenant) {
  const std::string tenant = TenantNames(std::string(call.bytes(0))).tenant();
  const std::optional<Placement> placement = lock_placement(tenant);
  if (call.is_null(1)) return forget(tenant, placement);
  const std::string data_source(call.bytes(1));
  check_name(data_source);
  if (call.is_null(2)) hold_data_source(data_source);
  // A row that another transaction has added meanwhile is judged too.
  const std::uint64_t written =
      run_as_owner(R"sql(
    INSERT INTO metagraph.tenant_map AS old (name, data_source, address, state)
    VALUES ($1, $2, nullif($3, ''), NULL)
    ON CONFLICT (name) DO UPDATE
    SET (data_source, address, state, shards, last_error, last_error_at) =
        ($2, excluded.address, replace(old.state, 'frozen', 'left'), NULL, NULL, NULL)
    WHERE old.data_source <> 'local' OR old.state = 'frozen')sql",
                   {text_argument(tenant), text_argument(data_source),
                    call.is_null(2) ? text_argument("") : checked_address(call.bytes(2))});
  if (written > 0) return;
  throw Error(Code::TenantExists, cat("tenant ", in_quotes(tenant), " is in this database"),
              "To take it elsewhere, run metagraph tenant move.");
}

}  // namespace metagraph::pg
