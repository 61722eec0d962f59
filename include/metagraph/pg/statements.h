// Runs SQL through SPI.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

#include "metagraph/pg/guard.h"

namespace metagraph::pg {

/// `name` as a quoted identifier.
std::string identifier(std::string_view name);

struct Argument {
  Oid type;
  Datum value;
};

Argument text_argument(std::string_view text);
Argument bytea_argument(std::string_view bytes);

/// It runs inside guarded(), and the values are valid only while it does.
using RowHandler = std::function<void(const Datum* values, const bool* nulls)>;

/// Returns false to stop. It runs outside guarded(), and may run statements of its own. The values,
/// and what it allocates in the current memory context, last only for the call.
using RowStream = std::function<bool(const Datum* values, const bool* nulls)>;

/// How a statement reads.
struct Reading {
  Snapshot snapshot = InvalidSnapshot;  ///< If invalid, a new one as for any statement.
  /// Whether it may write, and sees what the transaction has written since the snapshot.
  bool writable = true;
  /// Whether the snapshot is later than the transaction's, which another node must be told.
  bool is_latest = false;
};

/// Makes active the snapshot that a statement would get. It must run inside guarded().
void push_snapshot(const Reading& reading);

/// Runs a statement, or several that take no arguments, without keeping a plan.
/// Returns the number of rows.
std::uint64_t run_sql(const std::string& sql, std::initializer_list<Argument> arguments = {},
                      const RowHandler& on_row = nullptr);

/// Runs `sql`, a literal, with a kept plan and under a new snapshot whatever the isolation level.
std::uint64_t run_on_latest(const char* sql, std::initializer_list<Argument> arguments,
                            const RowHandler& on_row = nullptr);

/// Plans that are made once per connection. Each is generic, except under Citus, and is made again
/// by the server if a table that it uses changes.
class Statements {
 public:
  /// Runs `sql`, a literal in which "{}" stands for `table`, a quoted name. Returns the number of
  /// rows.
  std::uint64_t run(const char* sql, const std::string& table, const Reading& reading,
                    std::initializer_list<Argument> arguments, const RowHandler& on_row = nullptr);

  /// The same for a query, whose rows it hands over as they are found.
  void stream(const char* sql, const std::string& table, const Reading& reading,
              std::initializer_list<Argument> arguments, const RowStream& on_row);

  /// Must be called before destruction, which frees no plan.
  void clear();

 private:
  SPIPlanPtr plan(const char* sql, const std::string& table,
                  std::initializer_list<Argument> arguments);

  std::map<const char*, std::map<std::string, SPIPlanPtr>> plans_;
};

/// The plans for the tenant that was used last.
class LastTenantsStatements {
 public:
  Statements& of(const std::string& tenant);

 private:
  std::string tenant_;
  Statements statements_;
};

}  // namespace metagraph::pg
