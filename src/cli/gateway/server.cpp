#include "metagraph/cli/gateway/server.h"

#include <algorithm>
#include <array>
#include <random>
#include <thread>

#include "metagraph/base/text.h"
#include "metagraph/cli/log.h"
#include "metagraph/cli/missing_extension.h"
#include "metagraph/cli/routing.h"

namespace metagraph::cli::gateway {
namespace {

// How long a data source may be silent before it is asked whether it is up, and how long a request
// waits for one that restarts.
constexpr Seconds kPatience{1};

#define METAGRAPH_ERROR_CODE(name, atlas_code, sqlstate, http_status) Code::name,
constexpr std::array kCodes{METAGRAPH_ERRORS(METAGRAPH_ERROR_CODE)};
#undef METAGRAPH_ERROR_CODE

bool is_any(std::string_view sqlstate, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return sqlstate.starts_with(start); });
}

// Several errors share one of Atlas's codes, and a few of those differ in their status.
std::optional<Code> catalog_code(const ServerError& error) {
  std::optional<Code> found;
  for (const Code code : kCodes) {
    const CodeInfo& info = describe(code);
    if (error.detail != info.atlas_code) continue;
    if (!found || error.sqlstate == info.sqlstate) found = code;
  }
  return found;
}

Refusal refusal_for(const ServerError& error) {
  if (const std::optional<Code> code = catalog_code(error)) {
    if (describe(*code).http_status >= 500) log(Severity::Error, error.what());
    return {*code, error.message, error.hint};
  }
  const std::string& state = error.sqlstate;
  if (is_any(state, {"22", "54"})) {
    return Refusal::unreadable(
        error.detail.empty() ? error.message : cat(error.message, ": ", abridged(error.detail)));
  }
  if (state == "42501") return {Code::AccessDenied, error.message, error.hint};
  if (state == "25006") return {Code::AccessDenied, "the database is read-only for this role"};
  if (lacks_extension(state, error.message)) {
    return Refusal::unavailable("the database does not have the extension",
                                "Run CREATE EXTENSION metagraph in it.");
  }
  if (is_any(state, {"08", "40", "53", "55P03", "57"})) return Refusal::unavailable(error.message);
  return Refusal::internal(error.what());
}

// Random, so that rivals do not meet again, and longer with each try.
void back_off(int tries) {
  thread_local std::minstd_rand random(std::random_device{}());
  const int most_us = 1000 << std::min(tries, 8);
  std::this_thread::sleep_for(
      std::chrono::microseconds(std::uniform_int_distribution(most_us / 4, most_us)(random)));
}

bool lacks_tenant(const ServerError& error) {
  return error.sqlstate == kTenantElsewhere ||
         (error.sqlstate == describe(Code::TenantNotFound).sqlstate &&
          error.message.starts_with("tenant "));
}

}  // namespace

Server::Server(const Settings& settings, Metrics& metrics, const std::string& url, Kind kind)
    : settings_(settings), metrics_(metrics), kind_(kind), address_(url) {}

Clock::time_point Server::outage_deadline() const {
  const Seconds most = kind_ == Kind::Home         ? settings_.wait_timeout
                       : kind_ == Kind::DataSource ? kPatience
                                                   : Seconds();
  return Clock::now() + most;
}

void Server::check_up() const {
  if (is_down_) throw Refusal::unavailable("the tenant's database accepts no connection");
}

void Server::verify(const Credentials& credentials) {
  check_up();
  try {
    logins_.verify(credentials, outage_deadline());
  } catch (const Refusal& refusal) {
    if (refusal.reply.status == 503) watch_.note_failure();
    throw;
  }
}

Answer Server::run(const Credentials& credentials, const Statement& statement) {
  check_up();
  const Watch::Call call(watch_);
  Clock::time_point deadline = Clock::now() + settings_.wait_timeout;
  for (int tries = 0;; back_off(tries++)) {
    // The first try may have run for long, and the others get the whole wait after it.
    const auto may_retry = [&] {
      if (tries == 0) deadline = Clock::now() + settings_.wait_timeout;
      return kind_ != Kind::Standby && Clock::now() < deadline;
    };
    try {
      return pool_.run(credentials, statement, deadline);
    } catch (const ServerError& error) {
      if (lacks_tenant(error)) throw LacksTenant(refusal_for(error));
      if (!is_any(error.sqlstate, {"40001", "40P01"}) || !may_retry()) throw refusal_for(error);
      metrics_.count_retry("conflict");
    } catch (const ConnectionLost& error) {
      log(Severity::Warning, cat("a connection to the database failed: ", error.what()));
      watch_.note_failure();
      if (!may_retry()) throw Refusal::unavailable("the connection to the database failed");
      metrics_.count_retry("connection");
      // This waits for a restart, and tells it from a password that has changed.
      logins_.doubt(credentials);
      logins_.verify(credentials, std::min(deadline, outage_deadline()));
    }
  }
}

void Server::tend() {
  pool_.tend();
  logins_.forget_expired();
  if (kind_ == Kind::Home || Clock::now() < next_probe_ ||
      !(is_down_ || watch_.has_doubts(kPatience)))
    return;
  if (probe_.valid() && probe_.wait_for(Seconds()) != std::future_status::ready) return;
  next_probe_ = Clock::now() + kPatience;
  probe_ = std::async(std::launch::async, [this] {
    const bool is_down = !address_.accepts_connections();
    if (is_down_.exchange(is_down) != is_down) {
      log(Severity::Warning, cat(address_.place(), is_down ? " is down" : " is up again"));
    }
  });
}

}  // namespace metagraph::cli::gateway
