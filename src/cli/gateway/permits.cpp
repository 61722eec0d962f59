#include "metagraph/cli/gateway/permits.h"

namespace metagraph::cli::gateway {

Permits::Permit Permits::take(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  if (free_ > 0) {
    --free_;
    return Permit(this);
  }
  Waiter self;
  const auto place = queue_.insert(queue_.end(), &self);
  if (self.wake.wait_until(lock, deadline, [&] { return self.is_served; })) return Permit(this);
  queue_.erase(place);
  return nullptr;
}

void Permits::give_back() {
  const std::lock_guard lock(mutex_);
  if (queue_.empty()) {
    ++free_;
    return;
  }
  queue_.front()->is_served = true;
  queue_.front()->wake.notify_one();
  queue_.pop_front();
}

std::size_t Permits::waiting() const {
  const std::lock_guard lock(mutex_);
  return queue_.size();
}

}  // namespace metagraph::cli::gateway
