// The connection through which a command reaches the catalog. Everything here throws Failure.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "metagraph/cli/failure.h"
#include "metagraph/cli/transaction.h"

namespace metagraph::cli {

/// The server's warnings go to standard error.
class Database {
 public:
  enum class Reach : std::uint8_t {
    Named,  ///< The database of the URL.
    Owner,  ///< The one on which that says the tenant is.
  };

  /// What `url` leaves out comes from libpq's variables. No `tenant` means the server's setting.
  Database(std::string url, Text tenant, Reach reach);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  void transact(const TransactionWork& work);

  /// Runs one statement in a transaction of its own. With Reach::Owner it follows a tenant that has
  /// moved.
  Rows query(const std::string& sql, const Arguments& arguments = {});

  /// The first value of the first row.
  Text value(const std::string& sql, const Arguments& arguments = {});

  /// Returns when the worker of that database has numbered changes, or else after `most`. The first
  /// call on a connection returns at once, since it may have missed some.
  void await_changes(std::chrono::seconds most);

 private:
  struct Connection;

  void connect();

  std::string url_;
  Text tenant_;
  Reach reach_;
  std::unique_ptr<Connection> connection_;
};

/// A statement that the server refused.
class Refused : public Failure {
 public:
  /// `text` is libpq's whole message.
  Refused(std::string_view sqlstate, std::string_view text);
  /// The same in other words.
  Refused(const Refused& cause, const std::string& text)
      : Failure(cause.exit(), text), sqlstate_(cause.sqlstate_) {}

  bool is(std::string_view sqlstate) const { return sqlstate_ == sqlstate; }

 private:
  std::string sqlstate_;
};

}  // namespace metagraph::cli
