// Notices a server whose calls fail or get no answer, so that a healthy one need not be probed.
#pragma once

#include <atomic>
#include <exception>

#include "metagraph/cli/gateway/settings.h"

namespace metagraph::cli::gateway {

class Watch {
 public:
  /// Lives as long as a call does.
  class Call {
   public:
    explicit Call(Watch& watch) : watch_(watch) {
      if (watch_.open_calls_++ == 0) watch_.silent_since_ = Clock::now();
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() {
      if (std::uncaught_exceptions() == 0) watch_.silent_since_ = Clock::now();
      --watch_.open_calls_;
    }

   private:
    Watch& watch_;
  };

  void note_failure() { has_failed_ = true; }

  /// Whether a connection has failed since it was last asked, or calls have waited so long with
  /// none answered.
  bool has_doubts(Seconds silence) {
    return has_failed_.exchange(false) ||
           (open_calls_ > 0 && Clock::now() - silent_since_.load() > silence);
  }

 private:
  std::atomic<int> open_calls_ = 0;
  std::atomic<Clock::time_point> silent_since_;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace metagraph::cli::gateway
