// The database as the routes see it: it heals and retries, and its errors become replies.
#pragma once

#include "metagraph/cli/gateway/logins.h"
#include "metagraph/cli/gateway/metrics.h"
#include "metagraph/cli/gateway/pool.h"

namespace metagraph::cli::gateway {

/// Its functions throw Refusal.
class Backend {
 public:
  Backend(const Settings& settings, Metrics& metrics) : settings_(settings), metrics_(metrics) {}

  void verify(const Credentials& credentials);
  /// The credentials must have been verified.
  Answer run(const Credentials& credentials, const Statement& statement);
  /// Whether the server accepts connections. It is asked at most once a second.
  bool is_ready();

  Pool& pool() { return pool_; }
  /// To be called often.
  void tend();

 private:
  const Settings& settings_;
  Metrics& metrics_;
  DatabaseAddress address_{settings_.database_url};
  Pool pool_{settings_, address_};
  Logins logins_{settings_, address_, pool_};

  std::mutex readiness_mutex_;
  Clock::time_point readiness_known_until_;
  bool was_ready_ = false;
};

}  // namespace metagraph::cli::gateway
