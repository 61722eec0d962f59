// SIGTERM and SIGINT, for the commands that run until they are stopped.
#pragma once

#include <chrono>
#include <csignal>

namespace metagraph::cli {

/// It must be made before any thread, which inherits the mask.
class StopSignals {
 public:
  StopSignals() {
    std::signal(SIGPIPE, SIG_IGN);
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  bool comes_within_tick() const {
    const timespec tick{0, kTick.count()};
    return sigtimedwait(&signals_, nullptr, &tick) > 0;
  }

 private:
  static constexpr std::chrono::nanoseconds kTick = std::chrono::milliseconds(100);

  sigset_t signals_{};
};

}  // namespace metagraph::cli
