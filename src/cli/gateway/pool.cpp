#include "metagraph/cli/gateway/pool.h"

#include <algorithm>
#include <thread>

#include "metagraph/base/text.h"

namespace metagraph::cli::gateway {
namespace {

// How long a server may take to heed a cancel.
constexpr Seconds kGrace{2};

}  // namespace

Answer Pool::run(const Credentials& credentials, const Statement& statement,
                 Clock::time_point deadline) {
  const Permits::Permit permit = permits_.take(deadline);
  if (is_closed_) throw stopped();
  if (!permit) {
    throw Refusal::unavailable(cat("all ", settings_.pool_size,
                                   " connections to the database were busy for ",
                                   settings_.wait_timeout.count(), " s"));
  }
  const auto slot = take(credentials);
  try {
    std::shared_ptr<Connection> connection = slot->connection;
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
  } catch (const ConnectionLost&) {
    if (put_back(slot, false)) throw stopped();
    throw;
  } catch (...) {
    put_back(slot, false);
    throw;
  }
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
  return busy_.insert(busy_.end(), {credentials.digest, nullptr, now + settings_.login_lifetime});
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

Pool::Counts Pool::counts() const {
  const std::lock_guard lock(mutex_);
  return {busy_.size(), idle_.size(), permits_.waiting()};
}

}  // namespace metagraph::cli::gateway
