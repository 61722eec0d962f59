#include "metagraph/pg/statements.h"

#include <array>
#include <utility>

#include "metagraph/pg/citus.h"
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
  // Citus can plan most statements only with their arguments.
  SPIPlanPtr plan = SPI_prepare_cursor(sql, static_cast<int>(arguments.size()), types.data(),
                                       citus::is_installed() ? 0 : CURSOR_OPT_GENERIC_PLAN);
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

ParamListInfo parameters_of(std::initializer_list<Argument> arguments) {
  ParamListInfo list = makeParamList(static_cast<int>(arguments.size()));
  std::ranges::transform(arguments, list->params, [](const Argument& each) {
    return ParamExternData{each.value, false, PARAM_FLAG_CONST, each.type};
  });
  return list;
}

// The executor calls it for each row.
struct Receiver : DestReceiver {
  explicit Receiver(const RowStream& stream) : DestReceiver(*None_Receiver), on_row(stream) {
    receiveSlot = receive;
    row_memory =
        AllocSetContextCreate(CurrentMemoryContext, "metagraph row", ALLOCSET_DEFAULT_SIZES);
  }

  static bool receive(TupleTableSlot* slot, DestReceiver* base) {
    const auto& self = *static_cast<Receiver*>(base);
    slot_getallattrs(slot);
    MemoryContext executor_memory = MemoryContextSwitchTo(self.row_memory);
    const bool goes_on = at_border([&] { return self.on_row(slot->tts_values, slot->tts_isnull); });
    MemoryContextSwitchTo(executor_memory);
    MemoryContextReset(self.row_memory);
    return goes_on;
  }

  const RowStream& on_row;
  MemoryContext row_memory;
};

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

void push_snapshot(const Reading& reading) {
  PushCopiedSnapshot(reading.snapshot);
  if (reading.writable) {
    CommandCounterIncrement();
    UpdateActiveSnapshotCommandId();
  }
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

SPIPlanPtr Statements::plan(const char* sql, const std::string& table,
                            std::initializer_list<Argument> arguments) {
  SPIPlanPtr& kept = plans_[sql][table];
  if (kept != nullptr) return kept;
  std::string text = sql;
  for (std::size_t at = 0; (at = text.find("{}", at)) != std::string::npos; at += table.size()) {
    text.replace(at, 2, table);
  }
  connected([&] {
    SPIPlanPtr made = prepare(text.c_str(), arguments);
    check(SPI_keepplan(made));
    kept = made;
    return 0;
  });
  return kept;
}

std::uint64_t Statements::run(const char* sql, const std::string& table, const Reading& reading,
                              std::initializer_list<Argument> arguments, const RowHandler& on_row) {
  SPIPlanPtr kept = plan(sql, table, arguments);
  return connected([&] { return execute(kept, reading, arguments, on_row); });
}

void Statements::stream(const char* sql, const std::string& table, const Reading& reading,
                        std::initializer_list<Argument> arguments, const RowStream& on_row) {
  SPIPlanPtr kept = plan(sql, table, arguments);
  connected([&] {
    Receiver receiver(on_row);
    SPIExecuteOptions options{};
    options.params = parameters_of(arguments);
    options.read_only = true;
    options.dest = &receiver;
    push_snapshot(reading);
    check(SPI_execute_plan_extended(kept, &options));
    PopActiveSnapshot();
    return 0;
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

std::uint64_t run_on_latest(const char* sql, std::initializer_list<Argument> arguments,
                            const RowHandler& on_row) {
  static auto* const statements = new Statements;
  Snapshot latest = guarded([] { return RegisterSnapshot(GetLatestSnapshot()); });
  const std::uint64_t count = statements->run(sql, {}, {latest}, arguments, on_row);
  guarded([&] {
    UnregisterSnapshot(latest);
    CommandCounterIncrement();
  });
  return count;
}

Statements& LastTenantsStatements::of(const std::string& tenant) {
  if (tenant_ != tenant) statements_.clear();
  tenant_ = tenant;
  return statements_;
}

}  // namespace metagraph::pg
