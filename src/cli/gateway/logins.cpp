#include "metagraph/cli/gateway/logins.h"

#include <thread>

#include "metagraph/base/text.h"
#include "metagraph/cli/gateway/http.h"
#include "metagraph/cli/log.h"

namespace metagraph::cli::gateway {
namespace {

using Outcome = LoginResult::Outcome;

constexpr std::chrono::milliseconds kPause{100};

Refusal unreachable() {
  return Refusal::unavailable("the database accepts no connection",
                              "The gateway's log has the cause.");
}

Refusal refusal_for(Outcome outcome) {
  switch (outcome) {
    case Outcome::NoPasswordAsked:
      return {401, Code::AccessDenied,
              "the database asked for no password, so nothing proves who you are",
              "Have pg_hba.conf demand one from the gateway."};
    case Outcome::Rejected:
      return {401, Code::AccessDenied, "the user name or password is wrong"};
    case Outcome::Forbidden:
      return {Code::AccessDenied, "the role may not connect to the database"};
    default:
      return unreachable();
  }
}

}  // namespace

void Logins::verify(const Credentials& credentials, Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  std::shared_ptr<Login>& listed = by_digest_[credentials.digest];
  if (!listed) listed = std::make_shared<Login>();
  const std::shared_ptr<Login> login = listed;
  if (Clock::now() < login->good_until) return;

  lock.unlock();
  const Permits::Permit turn = login->turn.take(deadline);
  if (!turn) throw unreachable();
  lock.lock();
  const Clock::time_point asked_at = Clock::now();
  if (asked_at < login->good_until) return;

  lock.unlock();
  ask_server(credentials, deadline);
  lock.lock();
  login->good_until = asked_at + settings_.login_lifetime;
}

void Logins::ask_server(const Credentials& credentials, Clock::time_point deadline) {
  for (;; std::this_thread::sleep_for(kPause)) {
    const Permits::Permit check = checks_.take(deadline);
    pool_.check_open();
    if (!check) throw Refusal::unavailable("too many logins are waiting for the database");
    const auto [outcome, message] = address_.try_login(credentials, deadline);
    if (outcome == Outcome::Accepted) return;
    if (outcome == Outcome::NoPasswordAsked && settings_.allows_no_password) return;
    if (outcome == Outcome::Full) pool_.make_room_for(credentials.role);
    const bool may_pass = outcome == Outcome::Full || outcome == Outcome::Unavailable;
    if (may_pass && Clock::now() + 2 * kPause < deadline) continue;
    log(Severity::Warning,
        cat("the login of ", in_quotes(credentials.role), " failed: ",
            outcome == Outcome::NoPasswordAsked ? "the database asked for no password" : message));
    throw refusal_for(outcome);
  }
}

void Logins::doubt(const Credentials& credentials) {
  const std::lock_guard lock(mutex_);
  const auto found = by_digest_.find(credentials.digest);
  if (found != by_digest_.end()) found->second->good_until = {};
}

void Logins::forget_expired() {
  const std::lock_guard lock(mutex_);
  std::erase_if(by_digest_, [](const auto& each) {
    return each.second.use_count() == 1 && each.second->good_until <= Clock::now();
  });
}

}  // namespace metagraph::cli::gateway
