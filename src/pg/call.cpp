#include "metagraph/pg/call.h"

#include <cmath>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/jsonb.h"
#include "metagraph/pg/row_writer.h"
#include "metagraph/pg/settings.h"

namespace metagraph::pg {
namespace {

// Each conversion allocates in the current memory context.
struct ToDatum {
  Arena& scratch;

  Datum operator()(std::monostate /*null*/) const { return 0; }
  Datum operator()(Made made) const { return made.datum; }
  Datum operator()(bool value) const { return BoolGetDatum(value); }
  Datum operator()(std::int32_t value) const { return Int32GetDatum(value); }
  Datum operator()(std::int64_t value) const { return Int64GetDatum(value); }
  Datum operator()(double value) const { return Float8GetDatum(value); }
  Datum operator()(std::string_view bytes) const { return bytes_datum(bytes); }
  Datum operator()(json::Value value) const { return jsonb_datum(value, scratch); }
  Datum operator()(const Guid& guid) const {
    return PointerGetDatum(std::memcpy(palloc(Guid::kSize), guid.bytes().data(), Guid::kSize));
  }
  Datum operator()(Instant instant) const {
    // An import may bring any number.
    if (instant.us < MIN_TIMESTAMP + kServerEpoch) return TimestampTzGetDatum(DT_NOBEGIN);
    if (instant.us >= INT64_MAX - 1000) return TimestampTzGetDatum(DT_NOEND);
    return TimestampTzGetDatum(instant.us - kServerEpoch);
  }
  Datum operator()(Duration duration) const {
    auto* interval = static_cast<Interval*>(palloc(sizeof(Interval)));
    *interval = {duration.us % USECS_PER_DAY, static_cast<int32>(duration.us / USECS_PER_DAY), 0};
    return IntervalPGetDatum(interval);
  }
  Datum operator()(std::span<const Guid> guids) const {
    const std::span datums(static_cast<Datum*>(palloc(guids.size() * sizeof(Datum))), guids.size());
    std::ranges::transform(guids, datums.begin(), guid_datum);
    return PointerGetDatum(construct_array(datums.data(), static_cast<int>(datums.size()), UUIDOID,
                                           UUID_LEN, false, TYPALIGN_CHAR));
  }
  Datum operator()(std::span<const std::string_view> texts) const {
    ArrayBuildState* state = initArrayResult(TEXTOID, CurrentMemoryContext, false);
    for (const std::string_view text : texts) {
      accumArrayResult(state, bytes_datum(text), false, TEXTOID, CurrentMemoryContext);
    }
    return makeArrayResult(state, CurrentMemoryContext);
  }
};

}  // namespace

Datum Field::datum(Arena& scratch) const { return std::visit(ToDatum{scratch}, value_); }

void Field::write_to(RowWriter& row, Arena& scratch) const {
  if (const auto* bytes = std::get_if<std::string_view>(&value_)) return row.add_bytes(*bytes);
  if (const auto* guid = std::get_if<Guid>(&value_)) return row.add_bytes(guid->bytes());
  is_null() ? row.add_null() : row.add_datum(datum(scratch));
}

Datum Call::run(FunctionCallInfo info, void (*body)(Call&)) {
  const bool returns_rows = info->flinfo->fn_retset;
  if (returns_rows) InitMaterializedSRF(info, MAT_SRF_USE_EXPECTED_DESC);
  return at_border([&] {
    Call call(info);
    body(call);
    if (call.row_memory_ != nullptr) guarded([&] { MemoryContextDelete(call.row_memory_); });
    info->isnull = !returns_rows && !call.result_ &&
                   guarded([&] { return get_func_rettype(info->flinfo->fn_oid); }) != VOIDOID;
    return call.result_.value_or(0);
  });
}

void Call::reject_null(int argument, std::string_view problem) const {
  const char* name = guarded([&] {
    HeapTuple function = SearchSysCache1(PROCOID, ObjectIdGetDatum(info_->flinfo->fn_oid));
    Oid* types = nullptr;
    char** names = nullptr;
    char* modes = nullptr;
    get_func_arg_info(function, &types, &names, &modes);
    ReleaseSysCache(function);
    return names[argument];
  });
  throw Error(Code::InvalidParameters, cat("argument ", in_quotes(name), ' ', problem));
}

Datum Call::datum(int argument) const {
  if (is_null(argument)) reject_null(argument, "is null");
  return info_->args[argument].value;
}

Oid Call::declared_type(int argument) const {
  return guarded([&] {
    Oid* declared = nullptr;
    int count = 0;
    get_func_signature(info_->flinfo->fn_oid, &declared, &count);
    return declared[argument];
  });
}

std::int64_t Call::limit(int argument, std::string_view name) const {
  if (is_null(argument)) return INT64_MAX;
  const std::int64_t value =
      declared_type(argument) == INT8OID ? bigint(argument) : integer(argument);
  if (value < 1) {
    throw Error(Code::InvalidParameters, cat(name, " is ", value, ", but must be at least 1"),
                "Pass NULL for no limit.");
  }
  return value;
}

Instant Call::instant(int argument) const {
  const TimestampTz time = DatumGetTimestampTz(datum(argument));
  return {std::min(time, INT64_MAX - kServerEpoch) + kServerEpoch};
}

Duration Call::duration(int argument) const {
  const Interval& interval = *DatumGetIntervalP(datum(argument));
  // Nothing that is stored comes near a thousand years.
  constexpr std::int64_t kMostDays = 365'000;
  const auto within = [](std::int64_t value, std::int64_t most) {
    return std::clamp(value, -most, most);
  };
  // Twelve months of 30 days would make a year end early.
  const auto days =
      static_cast<std::int64_t>(std::ceil(interval.month * DAYS_PER_YEAR / MONTHS_PER_YEAR)) +
      interval.day;
  return {within(days, kMostDays) * USECS_PER_DAY +
          within(interval.time, kMostDays * USECS_PER_DAY)};
}

std::string_view Call::bytes(int argument) const {
  const Datum value = datum(argument);
  return guarded([&] { return bytes_of(value); });
}

json::Value Call::json(int argument) {
  const Datum value = datum(argument);
  return guarded([&] {
    if (toast_raw_datum_size(value) > kMaxDocumentSize) throw_document_too_large();
    return json_of(DatumGetJsonbP(value)->root, arena_);
  });
}

Guid Call::guid(int argument) const { return guid_of(datum(argument)); }

std::span<const Datum> Call::elements(Datum array, int argument) const {
  Datum* values = nullptr;
  bool* nulls = nullptr;
  int count = 0;
  guarded([&] {
    ArrayType* flat = DatumGetArrayTypeP(array);
    const bool is_uuid = ARR_ELEMTYPE(flat) == UUIDOID;
    deconstruct_array(flat, ARR_ELEMTYPE(flat), is_uuid ? UUID_LEN : -1, false,
                      is_uuid ? TYPALIGN_CHAR : TYPALIGN_INT, &values, &nulls, &count);
  });
  if (std::count(nulls, nulls + count, true) > 0) reject_null(argument, "has a null element");
  return {values, static_cast<std::size_t>(count)};
}

std::vector<Guid> Call::guids(int argument) const {
  Datum value = datum(argument);
  const Oid declared = declared_type(argument);
  const Oid type = guarded([&] {
    if (declared != TEXTOID) return declared;
    char* spelt = TextDatumGetCString(value);
    const bool is_array = spelt[0] == '{';
    value = OidInputFunctionCall(is_array ? F_ARRAY_IN : F_UUID_IN, spelt, UUIDOID, -1);
    return Oid{is_array ? Oid{UUIDARRAYOID} : Oid{UUIDOID}};
  });
  if (type == UUIDOID) return {guid_of(value)};
  std::vector<Guid> guids;
  for (const Datum element : elements(value, argument)) guids.push_back(guid_of(element));
  return guids;
}

std::vector<std::string_view> Call::strings(int argument) const {
  const std::span<const Datum> values = elements(datum(argument), argument);
  std::vector<std::string_view> strings(values.size());
  guarded([&] { std::ranges::transform(values, strings.begin(), bytes_of); });
  return strings;
}

std::string Call::tenant() const {
  const int last = info_->nargs - 1;
  return std::string(is_null(last) ? default_tenant() : bytes(last));
}

void Call::set_result(const Field& field) {
  if (field.is_null()) return;
  Arena scratch;
  result_ = guarded([&] {
    MemoryContext current = MemoryContextSwitchTo(caller_memory_);
    const Datum value = field.datum(scratch);
    MemoryContextSwitchTo(current);
    return value;
  });
}

void Call::add_fields(std::span<const Field> fields) {
  const auto& result = *reinterpret_cast<ReturnSetInfo*>(info_->resultinfo);
  if (std::ssize(fields) != result.setDesc->natts) {
    throw Error(Code::UnsupportedFormat,
                "the function's SQL definition does not match the library");
  }
  Arena scratch;
  guarded([&] {
    CHECK_FOR_INTERRUPTS();
    if (rows_ == nullptr) {
      MemoryContext current = MemoryContextSwitchTo(caller_memory_);
      row_memory_ = AllocSetContextCreate(caller_memory_, "metagraph row", ALLOCSET_DEFAULT_SIZES);
      rows_ = &arena_.make<RowWriter>(result.setDesc, result.setResult);
      MemoryContextSwitchTo(current);
    }
    MemoryContext current = MemoryContextSwitchTo(row_memory_);
    rows_->begin(std::ranges::any_of(fields, &Field::is_null));
    for (const Field& field : fields) field.write_to(*rows_, scratch);
    rows_->finish();
    MemoryContextSwitchTo(current);
    MemoryContextReset(row_memory_);
  });
}

}  // namespace metagraph::pg
