// One database, with its pool. It heals and retries, and its errors become replies.
#pragma once

#include <atomic>
#include <future>

#include "metagraph/cli/gateway/logins.h"
#include "metagraph/cli/gateway/metrics.h"
#include "metagraph/cli/gateway/pool.h"
#include "metagraph/cli/gateway/watch.h"

namespace metagraph::cli::gateway {

/// The tenant is elsewhere, or nowhere.
struct LacksTenant : Refusal {
  explicit LacksTenant(Refusal refusal) : Refusal(std::move(refusal)) {}
};

/// Its functions throw Refusal.
class Server {
 public:
  enum class Kind : std::uint8_t {
    Home,        ///< Requests wait for it while it is down.
    DataSource,  ///< They wait a moment, and fail at once when it is known to be down.
    Standby,     ///< They neither wait nor are retried.
  };

  /// Throws Failure.
  Server(const Settings& settings, Metrics& metrics, const std::string& url, Kind kind);

  void verify(const Credentials& credentials);
  /// The credentials must have been verified.
  Answer run(const Credentials& credentials, const Statement& statement);

  const DatabaseAddress& address() const { return address_; }
  Pool& pool() { return pool_; }
  /// To be called often, by one thread.
  void tend();

 private:
  void check_up() const;
  Clock::time_point outage_deadline() const;

  const Settings& settings_;
  Metrics& metrics_;
  Kind kind_;
  DatabaseAddress address_;
  Pool pool_{settings_, address_};
  Logins logins_{settings_, address_, pool_};
  Watch watch_;
  std::atomic<bool> is_down_ = false;
  Clock::time_point next_probe_;
  std::future<void> probe_;
};

}  // namespace metagraph::cli::gateway
