#include "metagraph/cli/gateway/address.h"

#include <libpq-fe.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

#include "metagraph/base/text.h"
#include "metagraph/cli/failure.h"

namespace metagraph::cli::gateway {
namespace {

using Options = std::map<std::string, std::string>;
using Outcome = LoginResult::Outcome;

// Frees `list`.
Options options_in(PQconninfoOption* list) {
  Options options;
  for (const PQconninfoOption* each = list; each != nullptr && each->keyword != nullptr; ++each) {
    if (each->val != nullptr && *each->val != '\0') options[each->keyword] = each->val;
  }
  PQconninfoFree(list);
  return options;
}

Options parse(const std::string& url) {
  PQconninfoOption* list = PQconninfoParse(url.c_str(), nullptr);
  if (list == nullptr) throw Failure(Exit::Usage, "--db is not valid");
  return options_in(list);
}

std::string option(std::string_view keyword, std::string_view value) {
  std::string text = cat(keyword, "='");
  for (const char c : value) text += c == '\'' || c == '\\' ? cat('\\', c) : cat(c);
  return text + "' ";
}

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
  Options options = parse(url);
  const Options defaults = options_in(PQconndefaults());
  // libpq would send each role to a database of its own name.
  if (!options.contains("dbname") && !options.contains("service") && !defaults.contains("dbname")) {
    throw Failure(Exit::Usage, "name the database, with --db or PGDATABASE");
  }
  options.erase("user");
  options.erase("password");
  options["client_encoding"] = "UTF8";
  for (const auto& [keyword, value] : Options{{"fallback_application_name", "metagraph serve"},
                                              {"connect_timeout", "5"},
                                              {"keepalives_idle", "30"},
                                              {"tcp_user_timeout", "30000"}}) {
    if (!defaults.contains(keyword)) options.emplace(keyword, value);
  }
  for (const auto& [keyword, value] : options) options_ += option(keyword, value);
  const Options& timed = options.contains("connect_timeout") ? options : defaults;
  connect_timeout_ = Seconds(std::strtol(timed.at("connect_timeout").c_str(), nullptr, 10));
}

std::string DatabaseAddress::with(const Credentials& credentials) const {
  // In place of an empty password, libpq would take the operator's.
  const std::string password = credentials.password.empty() ? random_token() : credentials.password;
  return cat(options_, option("user", credentials.role), option("password", password));
}

LoginResult DatabaseAddress::try_login(const Credentials& credentials,
                                       Clock::time_point deadline) const {
  Seconds most = std::max(std::chrono::ceil<Seconds>(deadline - Clock::now()), Seconds(1));
  if (connect_timeout_ > Seconds()) most = std::min(most, connect_timeout_);
  const std::string options = with(credentials) + option("connect_timeout", cat(most.count()));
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
