#include "metagraph/cli/gateway/pool.h"

#include <algorithm>
#include <thread>

#include "metagraph/base/text.h"
#include "metagraph/cli/log.h"

namespace metagraph::cli::gateway {
namespace {

// How long a server may take to heed a cancel.
constexpr Seconds kGrace{2};
// How long until a server that refused a connection is asked for one again.
constexpr Seconds kRationTime{2};
constexpr std::chrono::milliseconds kPause{50};

}  // namespace

Answer Pool::run(const Credentials& credentials, const Statement& statement,
                 Clock::time_point deadline) {
  do {
    const std::shared_ptr<Ration> ration = ration_of(credentials);
    const Permits::Permit turn =
        ration ? ration->turns.take(std::min(deadline, ration->ends_at)) : nullptr;
    if (std::optional<Answer> answer = try_run(credentials, statement, deadline)) {
      return std::move(*answer);
    }
    // Calls that began before the ration hold a connection, but no turn.
    std::this_thread::sleep_for(kPause);
  } while (Clock::now() < deadline);
  throw Refusal::unavailable(
      cat("the database gave this role no more connections, and those that "
          "it has were busy for ",
          settings_.wait_timeout.count(), " s"));
}

std::optional<Answer> Pool::try_run(const Credentials& credentials, const Statement& statement,
                                    Clock::time_point deadline) {
  const Permits::Permit permit = permits_.take(deadline);
  check_open();
  if (!permit) {
    throw Refusal::unavailable(cat("all ", settings_.pool_size,
                                   " connections to the database were busy for ",
                                   settings_.wait_timeout.count(), " s"));
  }
  const auto slot = take(credentials);
  std::shared_ptr<Connection> connection = slot->connection;
  try {
    if (!connection) connection = std::make_shared<Connection>(address_.with(credentials));
    {
      const std::lock_guard lock(mutex_);
      slot->connection = connection;
      slot->overdue_at = Clock::now() + (is_closed_ ? Seconds() : settings_.call_timeout);
    }
    Answer answer = connection->run(statement);
    put_back(slot, true);
    return answer;
  } catch (const ServerError&) {
    if (put_back(slot, true)) throw stopped();
    throw;
  } catch (const ConnectionLost& error) {
    if (put_back(slot, false)) throw stopped();
    if (connection || !begin_ration(credentials, error.what())) throw;
    return std::nullopt;
  } catch (...) {
    put_back(slot, false);
    throw;
  }
}

std::shared_ptr<Pool::Ration> Pool::ration_of(const Credentials& credentials) const {
  const std::lock_guard lock(mutex_);
  const auto found = rations_.find(credentials.digest);
  return found == rations_.end() ? nullptr : found->second;
}

bool Pool::begin_ration(const Credentials& credentials, std::string_view cause) {
  const std::lock_guard lock(mutex_);
  const auto is_theirs = [&](const Slot& slot) {
    return slot.connection && slot.digest == credentials.digest;
  };
  const auto count = static_cast<unsigned>(std::ranges::count_if(idle_, is_theirs) +
                                           std::ranges::count_if(busy_, is_theirs));
  if (count == 0) return false;
  std::shared_ptr<Ration>& ration = rations_[credentials.digest];
  const Clock::time_point now = Clock::now();
  if (ration && now < ration->ends_at) return true;
  ration = std::make_shared<Ration>(count, now + kRationTime);
  log(Severity::Warning, cat("the database refused one more connection: ", cause));
  return true;
}

void Pool::make_room_for(const std::string& role) {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return;
  const auto own = std::ranges::find(idle_, role, &Slot::role);
  idle_.erase(own != idle_.end() ? own : std::prev(idle_.end()));
}

Pool::Slots::iterator Pool::take(const Credentials& credentials) {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  for (auto slot = idle_.begin(); slot != idle_.end();) {
    if (slot->digest != credentials.digest) {
      ++slot;
    } else if (slot->retires_at <= now || !slot->connection->is_alive()) {
      slot = idle_.erase(slot);
    } else {
      slot->overdue_at = Clock::time_point::max();
      busy_.splice(busy_.end(), idle_, slot);
      return slot;
    }
  }
  if (idle_.size() + busy_.size() >= settings_.pool_size) idle_.pop_back();
  return busy_.insert(
      busy_.end(), {credentials.role, credentials.digest, nullptr, now + settings_.login_lifetime});
}

bool Pool::put_back(Slots::iterator slot, bool is_sound) {
  const std::lock_guard lock(mutex_);
  const bool was_cancelled = slot->is_cancelled;
  // What broke one connection may have broken the others without a word.
  if (!is_sound && !was_cancelled && slot->connection) idle_.clear();
  // A cancel that is still on its way would hit the next call.
  if (is_sound && !was_cancelled) {
    idle_.splice(idle_.begin(), busy_, slot);
  } else {
    busy_.erase(slot);
  }
  return was_cancelled;
}

Refusal Pool::stopped() const {
  return Refusal::unavailable(is_closed_
                                  ? "the gateway is stopping, and the call was rolled back"
                                  : cat("the call took more than ", settings_.call_timeout.count(),
                                        " s, and was rolled back"));
}

void Pool::tend() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  idle_.remove_if([&](const Slot& slot) { return slot.retires_at <= now; });
  std::erase_if(rations_, [&](const auto& each) { return each.second->ends_at <= now; });
  for (Slot& slot : busy_) {
    if (now < slot.overdue_at) continue;
    if (slot.is_cancelled) {
      slot.connection->sever();
      continue;
    }
    slot.is_cancelled = true;
    slot.overdue_at = now + kGrace;
    // A cancel waits for the server, which may never answer.
    std::thread([connection = slot.connection] { connection->cancel(); }).detach();
  }
}

void Pool::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  for (Slot& slot : busy_) {
    if (slot.connection) slot.overdue_at = std::min(slot.overdue_at, Clock::now());
  }
}

void Pool::check_open() const {
  if (is_closed_) throw stopped();
}

Pool::Counts Pool::counts() const {
  const std::lock_guard lock(mutex_);
  return {busy_.size(), idle_.size(), permits_.waiting()};
}

}  // namespace metagraph::cli::gateway
