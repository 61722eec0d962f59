// Several statements that belong together, for commands and routes alike.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace metagraph::cli {

/// A value as the server reads or writes it, or NULL.
using Text = std::optional<std::string>;
using Arguments = std::vector<Text>;

struct Rows {
  std::vector<std::string> columns;
  std::vector<std::vector<Text>> rows;

  /// The first value of the first row.
  Text first() const { return rows.empty() ? Text() : rows[0].at(0); }
};

/// Its tenant is set, so calls need not name it. What it throws is for its owner to catch.
class Transaction {
 public:
  virtual ~Transaction() = default;

  virtual Rows query(const std::string& sql, const Arguments& arguments) = 0;
  Rows query(const std::string& sql) { return query(sql, {}); }
  Text value(const std::string& sql, const Arguments& arguments = {}) {
    return query(sql, arguments).first();
  }

  /// Sees each notice of the server as it comes. If it returns true, nobody else does.
  std::function<bool(std::string_view)> takes_notice;
};

/// It is committed if it returns.
using TransactionWork = std::function<void(Transaction&)>;

}  // namespace metagraph::cli
