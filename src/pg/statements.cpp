#include "metagraph/pg/statements.h"

#include <array>
#include <utility>

#include "metagraph/pg/datums.h"

namespace metagraph::pg {
namespace {

constexpr std::size_t kMostValues = 12;  // Of arguments, and of columns.

void check(int status) {
  if (status < 0) elog(ERROR, "SPI failed: %s", SPI_result_code_string(status));
}

SPIPlanPtr prepare(const char* sql, std::initializer_list<Argument> arguments) {
  std::array<Oid, kMostValues> types{};
  std::ranges::transform(arguments, types.begin(), &Argument::type);
  SPIPlanPtr plan = SPI_prepare_cursor(sql, static_cast<int>(arguments.size()), types.data(),
                                       CURSOR_OPT_GENERIC_PLAN);
  if (plan == nullptr) check(SPI_result);
  return plan;
}

std::uint64_t hand_over_rows(const RowHandler& on_row) {
  const std::uint64_t count = SPI_processed;
  const SPITupleTable* table = SPI_tuptable;
  if (!on_row || table == nullptr) return count;
  if (std::cmp_greater(table->tupdesc->natts, kMostValues)) elog(ERROR, "too many columns");
  std::array<Datum, kMostValues> values{};
  std::array<bool, kMostValues> nulls{};
  for (std::uint64_t i = 0; i < count; ++i) {
    CHECK_FOR_INTERRUPTS();
    heap_deform_tuple(table->vals[i], table->tupdesc, values.data(), nulls.data());
    on_row(values.data(), nulls.data());
  }
  return count;
}

std::uint64_t execute(SPIPlanPtr plan, const Reading& reading,
                      std::initializer_list<Argument> arguments, const RowHandler& on_row) {
  std::array<Datum, kMostValues> values{};
  std::ranges::transform(arguments, values.begin(), &Argument::value);
  check(SPI_execute_snapshot(plan, values.data(), nullptr, reading.snapshot, InvalidSnapshot,
                             !reading.writable, true, 0));
  return hand_over_rows(on_row);
}

// A connection per statement frees all that the statement allocated.
template <typename Body>
std::uint64_t connected(Body body) {
  return guarded([&] {
    check(SPI_connect());
    const std::uint64_t count = body();
    check(SPI_finish());
    return count;
  });
}

}  // namespace

std::string identifier(std::string_view name) {
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

Argument text_argument(std::string_view text) { return {TEXTOID, bytea_argument(text).value}; }

Argument bytea_argument(std::string_view bytes) {
  return {BYTEAOID, guarded([&] { return bytes_datum(bytes); })};
}

std::uint64_t run_sql(const std::string& sql, std::initializer_list<Argument> arguments,
                      const RowHandler& on_row) {
  return connected([&] {
    if (arguments.size() > 0)
      return execute(prepare(sql.c_str(), arguments), {}, arguments, on_row);
    check(SPI_execute(sql.c_str(), false, 0));
    return hand_over_rows(on_row);
  });
}

std::uint64_t Statements::run(const char* sql, const std::string& table, const Reading& reading,
                              std::initializer_list<Argument> arguments, const RowHandler& on_row) {
  SPIPlanPtr& plan = plans_[sql][table];
  std::string text;
  if (plan == nullptr) {
    text = sql;
    for (std::size_t at = 0; (at = text.find("{}", at)) != std::string::npos; at += table.size()) {
      text.replace(at, 2, table);
    }
  }
  return connected([&] {
    if (plan == nullptr) {
      SPIPlanPtr made = prepare(text.c_str(), arguments);
      check(SPI_keepplan(made));
      plan = made;
    }
    return execute(plan, reading, arguments, on_row);
  });
}

void Statements::clear() {
  for (auto& [sql, by_table] : plans_) {
    for (auto& each : by_table) {
      if (each.second != nullptr)
        guarded([&] { SPI_freeplan(std::exchange(each.second, nullptr)); });
    }
  }
  plans_.clear();
}

}  // namespace metagraph::pg
