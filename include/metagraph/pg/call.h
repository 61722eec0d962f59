// One call of a SQL function: its arguments and its result.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/base/guid.h"
#include "metagraph/base/json.h"
#include "metagraph/pg/guard.h"

namespace metagraph::pg {

class RowWriter;

/// A timestamptz, in microseconds since 1970. The ends of the range stand for the infinities.
struct Instant {
  std::int64_t us;

  static Instant from_ms(std::int64_t ms) {
    return {std::clamp(ms, INT64_MIN / 1000, INT64_MAX / 1000) * 1000};
  }
};

/// An interval. A month counts as a twelfth of 365.25 days.
struct Duration {
  std::int64_t us;
};

/// A value that is in the server's form already.
struct Made {
  Datum datum;
};

/// A value for a result. Text and bytea are both std::string_view; it must fit the SQL type.
class Field {
 public:
  using Value = std::variant<std::monostate, bool, std::int32_t, std::int64_t, double,
                             std::string_view, Guid, Instant, Duration, json::Value,
                             std::span<const Guid>, std::span<const std::string_view>, Made>;

  Field() = default;
  template <typename T>
  Field(const T& value) : value_(value) {}  // NOLINT(google-explicit-constructor)
  template <typename T>
  Field(const std::optional<T>& value)  // NOLINT(google-explicit-constructor)
      : value_(value ? Value(*value) : Value()) {}

  bool is_null() const { return std::holds_alternative<std::monostate>(value_); }
  /// It allocates in the current memory context, and so must run inside guarded().
  Datum datum(Arena& scratch) const;
  /// The same holds for this.
  void write_to(RowWriter& row, Arena& scratch) const;

 private:
  Value value_;
};

inline Field unless_empty(std::string_view text) { return text.empty() ? Field() : Field(text); }
inline Field unless_null(json::Value value) { return value.is_null() ? Field() : Field(value); }

/// Arguments are numbered from 0. Asking for one that is NULL throws Code::InvalidParameters, so
/// optional ones are tested with is_null() first. They are valid until the call returns.
class Call {
 public:
  explicit Call(FunctionCallInfo info) : info_(info) {}

  Arena& arena() { return arena_; }

  bool is_null(int argument) const { return info_->args[argument].isnull; }
  Datum datum(int argument) const;
  /// Of text or bytea.
  std::string_view bytes(int argument) const;
  bool boolean(int argument) const { return DatumGetBool(datum(argument)); }
  std::int32_t integer(int argument) const { return DatumGetInt32(datum(argument)); }
  std::int64_t bigint(int argument) const { return DatumGetInt64(datum(argument)); }
  /// Of an integer or bigint that must be positive. NULL gives the greatest integer there is.
  std::int64_t limit(int argument, std::string_view name) const;
  Instant instant(int argument) const;
  Duration duration(int argument) const;
  json::Value json(int argument);
  /// These two take NULL for JSON's null, and for no bytes.
  json::Value json_or_null(int argument) {
    return is_null(argument) ? json::Value() : json(argument);
  }
  std::string_view bytes_or_empty(int argument) const {
    return is_null(argument) ? std::string_view() : bytes(argument);
  }
  Guid guid(int argument) const;
  /// Of a uuid, a uuid[], or text that spells either, which is how a bare literal arrives.
  std::vector<Guid> guids(int argument) const;
  /// Of text[] or bytea[].
  std::vector<std::string_view> strings(int argument) const;
  /// What `read`, one of the functions above, gives for an argument that is not NULL.
  template <typename T>
  std::optional<T> optional(T (Call::*read)(int) const, int argument) const {
    return is_null(argument) ? std::nullopt : std::optional((this->*read)(argument));
  }

  /// The last argument, or else the setting metagraph.tenant.
  std::string tenant() const;

  /// Makes `field` the result of a function that returns one value. Without this it is NULL.
  void set_result(const Field& field);
  /// Adds to the result of a function that returns rows.
  void add_row(std::initializer_list<Field> fields) { add_fields(fields); }
  void add_fields(std::span<const Field> fields);

  /// Runs a function's body at the border. Use METAGRAPH_FUNCTION instead.
  static Datum run(FunctionCallInfo info, void (*body)(Call&));

 private:
  Oid declared_type(int argument) const;
  std::span<const Datum> elements(Datum array, int argument) const;
  [[noreturn]] void reject_null(int argument, std::string_view problem) const;

  FunctionCallInfo info_;
  MemoryContext caller_memory_ = CurrentMemoryContext;
  MemoryContext row_memory_ = nullptr;
  RowWriter* rows_ = nullptr;
  Arena arena_;
  std::optional<Datum> result_;
};

}  // namespace metagraph::pg

/// Defines the C function metagraph_`name`, whose body follows and has a `Call& call`.
#define METAGRAPH_FUNCTION(name)                              \
  static void name##_body(::metagraph::pg::Call& call);       \
  _Pragma("GCC visibility push(default)") extern "C" {        \
    PG_FUNCTION_INFO_V1(metagraph_##name);                    \
    Datum metagraph_##name(PG_FUNCTION_ARGS) {                \
      return ::metagraph::pg::Call::run(fcinfo, name##_body); \
    }                                                         \
  }                                                           \
  _Pragma("GCC visibility pop") static void name##_body(::metagraph::pg::Call& call)
