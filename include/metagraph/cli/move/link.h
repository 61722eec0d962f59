// A connection on libpq itself, since libpqxx has no binary COPY. Everything here throws Failure.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "metagraph/cli/transaction.h"

struct pg_conn;
struct pg_result;

namespace metagraph::cli::moving {

/// From now on, the first SIGINT or SIGTERM makes a Link throw. The second ends the program.
void heed_signals();

/// A transaction that is open when it ends is rolled back.
class Link final : public Transaction {
 public:
  /// Messages call it by the name of its `data_source`.
  Link(std::string data_source, const std::string& url);

  using Transaction::query;
  Rows query(const std::string& sql, const Arguments& arguments) override;

  /// Into a table of the same name that `target` has made in its open transaction. `on_bytes`
  /// hears how much more has gone. Returns the number of rows, on which both servers agree.
  std::int64_t copy_table(const std::string& quoted_name, Link& target,
                          const std::function<void(std::size_t)>& on_bytes);

  /// Its host, port and database, as a connection string.
  std::string address() const;

 private:
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  Result run(const std::string& sql, const Arguments& arguments);
  Result outcome();
  void await_input();
  void check(bool is_sound) const;

  std::string data_source_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> server_;
};

}  // namespace metagraph::cli::moving
