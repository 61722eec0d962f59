#include "metagraph/cli/gateway/address.h"

#include <libpq-fe.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "metagraph/base/text.h"
#include "metagraph/cli/failure.h"
#include "metagraph/cli/random_token.h"
#include "metagraph/cli/routing.h"

namespace metagraph::cli::gateway {
namespace {

using Outcome = LoginResult::Outcome;

// The message has the SQLSTATE only if that was asked for before connecting, and libpq passes over
// a silent host only in a call that blocks. Starting and then resetting gives both.
bool connect(PGconn* connection) {
  PQsetErrorVerbosity(connection, PQERRORS_VERBOSE);
  if (PQstatus(connection) != CONNECTION_BAD) PQreset(connection);
  return PQstatus(connection) == CONNECTION_OK;
}

Outcome outcome_of(std::string_view message) {
  const auto says = [&](std::string_view text) { return message.find(text) != message.npos; };
  const auto has = [&](const char* sqlstate) { return says(cat(":  ", sqlstate, ": ")); };
  if (has("28P01") || has("28000")) return Outcome::Rejected;
  if (has("42501")) return Outcome::Forbidden;
  if (has("53300")) return Outcome::Full;
  if (!has("08P01")) return Outcome::Unavailable;

  // PgBouncer gives this SQLSTATE to all its refusals, and to those that it passes on.
  if (says("authentication failed") || says("no such user") || says("login rejected") ||
      says("not permitted to log in") || (says("role \"") && says("does not exist"))) {
    return Outcome::Rejected;
  }
  if (says("permission denied")) return Outcome::Forbidden;
  return says("no more connections") ? Outcome::Full : Outcome::Unavailable;
}

}  // namespace

DatabaseAddress::DatabaseAddress(const std::string& url) {
  ConnectionOptions options = options_in(url);
  const ConnectionOptions defaults = default_options();
  // libpq would send each role to a database of its own name.
  if (options.contains("dbname") && options["dbname"].empty()) options.erase("dbname");
  if (!options.contains("dbname") && !options.contains("service") && !defaults.contains("dbname")) {
    throw Failure(Exit::Usage, "name the database, with --db or PGDATABASE");
  }
  options.erase("user");
  options.erase("password");
  options["client_encoding"] = "UTF8";
  options.emplace("fallback_application_name", "metagraph serve");
  add_timeouts(options);
  options_ = connection_string(options);
  place_ = cat("the server ", options["host"], options["service"], ':', options["port"]);
  const ConnectionOptions& timed = options.contains("connect_timeout") ? options : defaults;
  connect_timeout_ = Seconds(std::strtol(timed.at("connect_timeout").c_str(), nullptr, 10));
}

std::string DatabaseAddress::with(const Credentials& credentials) const {
  // In place of an empty password, libpq would take the operator's.
  const std::string password = credentials.password.empty() ? random_token() : credentials.password;
  return options_ + connection_string({{"user", credentials.role}, {"password", password}});
}

LoginResult DatabaseAddress::try_login(const Credentials& credentials,
                                       Clock::time_point deadline) const {
  Seconds most = std::max(std::chrono::ceil<Seconds>(deadline - Clock::now()), Seconds(1));
  if (connect_timeout_ > Seconds()) most = std::min(most, connect_timeout_);
  const std::string options =
      with(credentials) + connection_string({{"connect_timeout", cat(most.count())}});
  const std::unique_ptr<PGconn, decltype(&PQfinish)> connection(PQconnectStart(options.c_str()),
                                                                PQfinish);
  if (!connect(connection.get())) {
    const std::string message = PQerrorMessage(connection.get());
    return {outcome_of(message), message.substr(0, message.find("\nLOCATION:"))};
  }
  const bool was_asked = PQconnectionUsedPassword(connection.get()) != 0;
  return {was_asked ? Outcome::Accepted : Outcome::NoPasswordAsked, {}};
}

bool DatabaseAddress::accepts_connections() const { return PQping(options_.c_str()) == PQPING_OK; }

}  // namespace metagraph::cli::gateway
