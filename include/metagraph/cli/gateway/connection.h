// One of the pool's connections.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "metagraph/cli/database.h"

namespace metagraph::cli::gateway {

struct Statement {
  const std::string& sql;
  const Arguments& arguments;
  bool writes = false;
  TransactionWork goes_on{};  ///< After `sql`, if it is set.
};

struct Answer {
  Text value;
  std::vector<std::string> warnings;
};

/// The connection could not be opened or broke. Nothing was committed.
struct ConnectionLost : std::runtime_error {
  using runtime_error::runtime_error;
};

/// The server refused a statement, and rolled it back.
struct ServerError : std::runtime_error {
  /// `text` is libpq's whole message, as libpqxx offers its fields in no other way.
  ServerError(std::string state, const std::string& text);

  std::string sqlstate;
  std::string message;
  std::string detail;
  std::string hint;
};

class Connection {
 public:
  /// Throws ConnectionLost.
  explicit Connection(const std::string& options);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Runs it in a transaction of its own. Throws ServerError or ConnectionLost, or Refusal (503)
  /// if the connection broke during the commit.
  Answer run(const Statement& statement);
  /// For an idle connection: false if the server has closed it. It costs no round trip.
  bool is_alive() const;

  /// These two make run() end, and are for another thread.
  void cancel();
  void sever();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace metagraph::cli::gateway
