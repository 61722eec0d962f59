// The connection through which a command reaches the catalog. Everything here throws Failure.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "metagraph/cli/transaction.h"

namespace metagraph::cli {

/// The server's warnings go to standard error.
class Database {
 public:
  /// What `url` leaves out comes from libpq's variables. No `tenant` means the server's setting.
  Database(const std::string& url, Text tenant);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  void transact(const TransactionWork& work);

  /// Runs one statement in a transaction of its own.
  Rows query(const std::string& sql, const Arguments& arguments = {});

  /// The first value of the first row.
  Text value(const std::string& sql, const Arguments& arguments = {});

  /// After a LISTEN: returns at a notification, or else after `most`.
  void await_notification(std::chrono::seconds most);

  /// Whether the server's session is this connection's alone, as it is not behind a pooler.
  bool owns_session();

 private:
  struct Connection;

  std::unique_ptr<Connection> connection_;
  Text tenant_;
};

}  // namespace metagraph::cli
