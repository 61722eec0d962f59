// The sessions behind the cookie. They live in memory, and end with the program.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "metagraph/cli/gateway/secrets.h"
#include "metagraph/cli/gateway/settings.h"
#include "metagraph/cli/random_token.h"

namespace metagraph::cli::gateway {

struct Session {
  Credentials credentials;
  std::string cookie = random_token();
  std::string csrf_token = random_token();
};

class Sessions {
 public:
  /// Beyond this, a role's new session ends the one that it has not used for longest.
  static constexpr std::size_t kMostOfOneRole = 100;

  explicit Sessions(Seconds timeout) : timeout_(timeout) {}

  /// Null if there is none, or it went unused for the timeout.
  std::shared_ptr<const Session> find(std::string_view cookie);
  std::shared_ptr<const Session> begin(const Credentials& credentials);
  /// One for all who send these credentials each time, since many of them never return a cookie.
  std::shared_ptr<const Session> shared_by(const Credentials& credentials);
  void end(std::string_view cookie);
  void end_expired();

 private:
  struct Entry {
    std::shared_ptr<const Session> session;
    Clock::time_point used_at;
  };

  std::shared_ptr<const Session> use(const std::string& key);
  std::shared_ptr<const Session> add(const Credentials& credentials);

  Seconds timeout_;
  std::mutex mutex_;
  std::map<std::string, Entry> by_key_;             ///< The key is the cookie's digest.
  std::map<std::string, std::string> shared_keys_;  ///< By the digest of the credentials.
};

}  // namespace metagraph::cli::gateway
