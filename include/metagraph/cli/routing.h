// How a client of the home database gets to the one that has a tenant.
#pragma once

#include <map>
#include <string>

namespace metagraph::cli {

/// For the tenant $1, or the session's if that is null, it gives a JSON object: its "tenant", its
/// "data_source", the "address" of that unless it is this database, and the "standbys".
constexpr const char* kLocateTenant = R"sql(
  SELECT json_build_object('tenant', asked.name, 'data_source', coalesce(r.data_source, 'local'),
                           'address', r.address, 'standbys', coalesce(r.standbys, here.standbys))
  FROM (SELECT coalesce($1, current_setting('metagraph.tenant', true), 'default')) AS asked (name)
  LEFT JOIN metagraph.remote_tenants r ON r.name = asked.name,
  metagraph.data_sources here WHERE here.name = 'local')sql";

/// The SQLSTATE of a call on the wrong database.
constexpr const char* kTenantElsewhere = "3D000";

using ConnectionOptions = std::map<std::string, std::string>;

/// Those that a libpq URL or connection string has. Throws Failure if it is not valid.
ConnectionOptions options_in(const std::string& url);
/// Those that come from libpq's variables and files.
ConnectionOptions default_options();
std::string connection_string(const ConnectionOptions& options);

/// Adds those that end the wait for a silent server, unless they are set or come from variables.
void add_timeouts(ConnectionOptions& options);

/// A connection string for a data source. Apart from where the server is, what its `address` leaves
/// out is as in `home_url`: the user, the database's name, TLS and so on.
std::string url_of_data_source(const std::string& home_url, const std::string& address);

}  // namespace metagraph::cli
