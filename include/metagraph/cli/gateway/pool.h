// A bounded set of connections, each of which serves only the credentials that opened it.
#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <mutex>

#include "metagraph/cli/gateway/address.h"
#include "metagraph/cli/gateway/connection.h"
#include "metagraph/cli/gateway/http.h"
#include "metagraph/cli/gateway/permits.h"

namespace metagraph::cli::gateway {

class Pool {
 public:
  struct Counts {
    std::size_t busy = 0;
    std::size_t idle = 0;
    std::size_t waiting = 0;
  };

  Pool(const Settings& settings, const DatabaseAddress& address)
      : settings_(settings), address_(address), permits_(settings.pool_size) {}

  /// Throws as Connection does, and Refusal (503) if no connection is free by the deadline or the
  /// call is stopped.
  Answer run(const Credentials& credentials, const Statement& statement,
             Clock::time_point deadline);

  /// To be called often: stops the calls that are overdue, and closes old connections.
  void tend();
  /// Makes every call overdue, and refuses new ones.
  void close();
  Counts counts() const;

 private:
  struct Slot {
    std::string digest;
    std::shared_ptr<Connection> connection;  ///< Null while it is being opened.
    Clock::time_point retires_at;
    Clock::time_point overdue_at = Clock::time_point::max();
    bool is_cancelled = false;
  };
  using Slots = std::list<Slot>;

  Slots::iterator take(const Credentials& credentials);
  /// Returns whether the call was cancelled.
  bool put_back(Slots::iterator slot, bool is_sound);
  Refusal stopped() const;

  const Settings& settings_;
  const DatabaseAddress& address_;
  Permits permits_;
  mutable std::mutex mutex_;
  Slots idle_;  ///< The one used last comes first.
  Slots busy_;
  std::atomic<bool> is_closed_ = false;
};

}  // namespace metagraph::cli::gateway
