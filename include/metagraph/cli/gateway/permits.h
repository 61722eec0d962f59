// A semaphore that serves in order of arrival, so that nobody's wait depends on luck.
#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>

#include "metagraph/cli/gateway/settings.h"

namespace metagraph::cli::gateway {

class Permits {
 public:
  struct GiveBack {
    void operator()(Permits* permits) const { permits->give_back(); }
  };
  using Permit = std::unique_ptr<Permits, GiveBack>;

  explicit Permits(unsigned count) : free_(count) {}

  /// Null if none came by the deadline.
  Permit take(Clock::time_point deadline);
  std::size_t waiting() const;

 private:
  struct Waiter {
    std::condition_variable wake;
    bool is_served = false;
  };

  void give_back();

  mutable std::mutex mutex_;
  unsigned free_;
  std::list<Waiter*> queue_;
};

}  // namespace metagraph::cli::gateway
