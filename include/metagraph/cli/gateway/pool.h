// A bounded set of connections, each of which serves only the credentials that opened it.
#pragma once

#include <atomic>
#include <list>
#include <map>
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

  /// For when the server is full: closes an idle connection, if possible one of this role.
  void make_room_for(const std::string& role);
  /// To be called often: stops the calls that are overdue, and closes old connections.
  void tend();
  /// Makes every call overdue, and refuses new ones.
  void close();
  /// Throws Refusal (503) after close().
  void check_open() const;
  Counts counts() const;

 private:
  struct Slot {
    std::string role;
    std::string digest;
    std::shared_ptr<Connection> connection;  ///< Null while it is being opened.
    Clock::time_point retires_at;
    Clock::time_point overdue_at = Clock::time_point::max();
    bool is_cancelled = false;
  };
  using Slots = std::list<Slot>;

  /// For a while after the server refused one more, requests queue for the connections they have.
  struct Ration {
    Ration(unsigned connections, Clock::time_point end) : turns(connections), ends_at(end) {}

    Permits turns;
    Clock::time_point ends_at;
  };

  /// Nothing if it began a ration instead.
  std::optional<Answer> try_run(const Credentials& credentials, const Statement& statement,
                                Clock::time_point deadline);
  std::shared_ptr<Ration> ration_of(const Credentials& credentials) const;
  /// False if these credentials have no connection to share.
  bool begin_ration(const Credentials& credentials, std::string_view cause);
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
  std::map<std::string, std::shared_ptr<Ration>> rations_;  ///< By digest.
  std::atomic<bool> is_closed_ = false;
};

}  // namespace metagraph::cli::gateway
