// Where the database is, and what only libpq itself can tell about connecting to it.
#pragma once

#include <cstdint>
#include <string>

#include "metagraph/cli/gateway/secrets.h"
#include "metagraph/cli/gateway/settings.h"

namespace metagraph::cli::gateway {

struct LoginResult {
  enum class Outcome : std::uint8_t {
    Accepted,
    NoPasswordAsked,
    Rejected,
    Forbidden,
    Full,  ///< The role, the database or the server has all the connections that it may have.
    Unavailable
  };

  Outcome outcome;
  std::string message;  ///< For the operator, not for the client.
};

class DatabaseAddress {
 public:
  /// A user and password in `url`, or in libpq's files and variables, are never used. Throws
  /// Failure if it is not valid or names no database.
  explicit DatabaseAddress(const std::string& url);

  /// A libpq connection string.
  std::string with(const Credentials& credentials) const;
  /// Opens a connection, and closes it. Each silent host may take until the deadline, or 2 s.
  LoginResult try_login(const Credentials& credentials, Clock::time_point deadline) const;
  bool accepts_connections() const;
  /// Its host and port as they were given, for the log.
  const std::string& place() const { return place_; }

 private:
  std::string options_;
  std::string place_;
  Seconds connect_timeout_{};  ///< For each host. Zero is no limit.
};

}  // namespace metagraph::cli::gateway
