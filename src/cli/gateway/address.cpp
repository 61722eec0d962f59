#include "metagraph/cli/gateway/address.h"

#include <libpq-fe.h>
#include <poll.h>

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
  char* problem = nullptr;
  PQconninfoOption* list = PQconninfoParse(url.c_str(), &problem);
  const std::unique_ptr<char, decltype(&PQfreemem)> owner(problem, PQfreemem);
  if (list == nullptr) {
    throw Failure(Exit::Usage, cat("--db is not valid: ", problem != nullptr ? problem : ""));
  }
  return options_in(list);
}

std::string option(std::string_view keyword, std::string_view value) {
  std::string text = cat(keyword, "='");
  for (const char c : value) text += c == '\'' || c == '\\' ? cat('\\', c) : cat(c);
  return text + "' ";
}

// Connecting step by step is the only way to have the SQLSTATE in the message.
bool connect(PGconn* connection, Clock::time_point deadline) {
  PQsetErrorVerbosity(connection, PQERRORS_VERBOSE);
  PostgresPollingStatusType step =
      PQstatus(connection) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
  while (step != PGRES_POLLING_OK && step != PGRES_POLLING_FAILED) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const short event = step == PGRES_POLLING_READING ? POLLIN : POLLOUT;
    pollfd socket{PQsocket(connection), event, 0};
    if (left.count() <= 0 || poll(&socket, 1, static_cast<int>(left.count())) == 0) return false;
    step = PQconnectPoll(connection);
  }
  return step == PGRES_POLLING_OK;
}

Outcome outcome_of(std::string_view message) {
  const auto has = [&](const char* sqlstate) {
    return message.find(cat(":  ", sqlstate, ": ")) != std::string_view::npos;
  };
  // The last is how PgBouncer refuses a password.
  if (has("28P01") || has("28000") || has("08P01")) return Outcome::Rejected;
  return has("42501") ? Outcome::Forbidden : Outcome::Unavailable;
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
}

std::string DatabaseAddress::with(const Credentials& credentials) const {
  // In place of an empty password, libpq would take the operator's.
  const std::string password = credentials.password.empty() ? random_token() : credentials.password;
  return cat(options_, option("user", credentials.role), option("password", password));
}

LoginResult DatabaseAddress::try_login(const Credentials& credentials,
                                       Clock::time_point deadline) const {
  const std::unique_ptr<PGconn, decltype(&PQfinish)> connection(
      PQconnectStart(with(credentials).c_str()), PQfinish);
  if (!connect(connection.get(), deadline)) {
    const std::string message = PQerrorMessage(connection.get());
    return {outcome_of(message), message.substr(0, message.find("\nLOCATION:"))};
  }
  const bool was_asked = PQconnectionUsedPassword(connection.get()) != 0;
  return {was_asked ? Outcome::Accepted : Outcome::NoPasswordAsked, {}};
}

bool DatabaseAddress::accepts_connections() const { return PQping(options_.c_str()) == PQPING_OK; }

}  // namespace metagraph::cli::gateway
