// A timer of its own cancels the work. With lock_timeout, the server reports a timer that fires
// just as the lock is granted as if the user had cancelled.

#include "metagraph/pg/impatience.h"

#include <csignal>

#include "metagraph/base/interrupt.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {
namespace {

constexpr int kTickMs = 2;
constexpr int kPatienceMs = 200;
constexpr int kFirstPauseMs = 10;

volatile std::sig_atomic_t has_cancelled = false;
volatile std::sig_atomic_t was_waiting = false;
volatile TimestampTz deadline = 0;

// Locks for extending a file or cleaning an index are brief, and part of no cycle.
bool is_waiting() {
  const LOCK* lock = MyProc->waitLock;
  return lock != nullptr && lock->tag.locktag_type != LOCKTAG_RELATION_EXTEND &&
         lock->tag.locktag_type != LOCKTAG_PAGE;
}

// In a signal handler.
void on_tick() {
  const bool waits = is_waiting();
  const bool is_due = (waits && was_waiting) || GetCurrentTimestamp() >= deadline;
  was_waiting = waits;
  if (!is_due || has_cancelled || QueryCancelPending) return;
  has_cancelled = true;
  QueryCancelPending = true;
  InterruptPending = true;
}

class Watch {
 public:
  Watch() {
    was_waiting = false;
    guarded([&] {
      enable_timeout_every(timer_, TimestampTzPlusMilliseconds(GetCurrentTimestamp(), kTickMs),
                           kTickMs);
    });
  }
  ~Watch() {
    disable_timeout(timer_, false);
    if (has_cancelled) QueryCancelPending = false;  // The steps may have ended without noticing.
  }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  Watch(Watch&&) = delete;
  Watch& operator=(Watch&&) = delete;

 private:
  static TimeoutId registered_timer() {
    static const TimeoutId timer = guarded([] { return RegisterTimeout(USER_TIMEOUT, on_tick); });
    return timer;
  }

  TimeoutId timer_ = registered_timer();
};

bool try_once(const std::function<bool()>& steps) {
  has_cancelled = false;
  const auto watched = [&] {
    const Watch watch;
    return steps();
  };
  try {
    return within_lock_timeout(Milliseconds(0), watched).value_or(false);
  } catch (const ServerError& error) {
    if (has_cancelled && error.data()->sqlerrcode == ERRCODE_QUERY_CANCELED) return false;
    throw;
  }
}

// Any signal ends a single sleep, and the timer has left one on its way.
void sleep_until(TimestampTz end) {
  for (TimestampTz now = GetCurrentTimestamp(); now < end; now = GetCurrentTimestamp()) {
    pg_usleep(end - now);
    checkpoint();
  }
}

}  // namespace

Attempt attempt_briefly(const std::function<bool()>& steps) {
  const TimestampTz start = GetCurrentTimestamp();
  deadline = get_timeout_active(STATEMENT_TIMEOUT)
                 ? start + (get_timeout_finish_time(STATEMENT_TIMEOUT) - start) / 2
                 : DT_NOEND;
  const int patience = LockTimeout > 0 ? std::min(LockTimeout, kPatienceMs) : kPatienceMs;
  const TimestampTz last_try =
      std::min<TimestampTz>(+deadline, TimestampTzPlusMilliseconds(start, patience));
  for (int pause = kFirstPauseMs; !try_once(steps); pause *= 2) {
    const TimestampTz now = GetCurrentTimestamp();
    if (now >= deadline) return Attempt::OutOfTime;
    const TimestampTz next_try = TimestampTzPlusMilliseconds(now, pause);
    if (next_try > last_try) return Attempt::Blocked;
    sleep_until(next_try);
  }
  return Attempt::Done;
}

}  // namespace metagraph::pg
