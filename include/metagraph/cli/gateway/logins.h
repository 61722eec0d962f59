// Has the database check passwords, and believes it for the lifetime of a login.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "metagraph/cli/gateway/address.h"
#include "metagraph/cli/gateway/permits.h"
#include "metagraph/cli/gateway/pool.h"

namespace metagraph::cli::gateway {

class Logins {
 public:
  /// Checks have connections of their own, so that wrong passwords cannot empty the pool.
  static constexpr unsigned kChecksAtOnce = 2;

  Logins(const Settings& settings, const DatabaseAddress& address, Pool& pool)
      : settings_(settings), address_(address), pool_(pool) {}

  /// Waits until the deadline for a server that is starting. Throws Refusal: 401, 403 or 503.
  void verify(const Credentials& credentials, Clock::time_point deadline);
  /// Has the next verify() ask the server.
  void doubt(const Credentials& credentials);
  void forget_expired();

 private:
  struct Login {
    Permits turn{1};  ///< Of many requests with the same password, one asks.
    Clock::time_point good_until;
  };

  void ask_server(const Credentials& credentials, Clock::time_point deadline);

  const Settings& settings_;
  const DatabaseAddress& address_;
  Pool& pool_;
  Permits checks_{kChecksAtOnce};
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Login>> by_digest_;
};

}  // namespace metagraph::cli::gateway
