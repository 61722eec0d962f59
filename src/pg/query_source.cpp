#include "metagraph/pg/query_source.h"

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/entity_input.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/jsonb.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {
namespace {

// Large enough to hide the cost of a statement, small enough to stay in the processor's cache.
constexpr std::size_t kBatchBytes = std::size_t{256} << 10U;
constexpr std::size_t kBatchRows = 1000;
constexpr std::size_t kLargeBatchFactor = 32;

// A file's byte order mark ends up in its first line.
bool is_blank(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

json::Value parse_row(std::string_view text, Arena& arena) {
  try {
    return json::parse(text, arena);
  } catch (const Error& error) {
    if (error.code() != Code::BadRequest) throw;
    throw Error(error.code(), cat(error.message(), " in ", in_quotes(text)),
                "Each row must be one whole JSON document.");
  }
}

}  // namespace

QuerySource::QuerySource(std::string tenant, const std::string& query, Places places)
    : tenant_(std::move(tenant)) {
  if (is_blank(query)) throw Error(Code::InvalidParameters, "the query is empty");
  // The server would only report a syntax error at the first brace or slash.
  if (std::string_view("{[/").find(query[0]) != std::string_view::npos &&
      !query.starts_with("/*")) {
    throw Error(
        Code::InvalidParameters, cat(in_quotes(query), " is not a query"),
        "Give a document to metagraph.upsert(). Copy a file into a table, and select that.");
  }
  guarded([&] {
    batch_memory_ =
        AllocSetContextCreate(CurrentMemoryContext, "metagraph load", ALLOCSET_DEFAULT_SIZES);
    SPI_connect();
    cursor_ = SPI_cursor_open_with_args(nullptr, query.c_str(), 0, nullptr, nullptr, nullptr, false,
                                        CURSOR_OPT_NO_SCROLL);
    PinPortal(cursor_);
    SPI_finish();
  });
  TupleDesc columns = cursor_->tupDesc;
  has_places_ = places == Places::Allowed && columns->natts == 2 &&
                TupleDescAttr(columns, 1)->atttypid == TEXTOID;
  const Oid type = columns->natts != 1 && !has_places_
                       ? InvalidOid
                       : guarded([&] { return getBaseType(TupleDescAttr(columns, 0)->atttypid); });
  is_jsonb_ = type == JSONBOID;
  if (!is_jsonb_ && type != JSONOID && type != TEXTOID && type != VARCHAROID) {
    throw Error(Code::InvalidParameters, "the query must return one column of jsonb, json or text");
  }
}

void QuerySource::close() {
  guarded([&] {
    UnpinPortal(cursor_);
    SPI_cursor_close(cursor_);
    if (spool_ != nullptr) {
      ExecDropSingleTupleTableSlot(spool_slot_);
      tuplestore_end(spool_);
    }
    MemoryContextDelete(batch_memory_);
  });
}

std::vector<catalog::Row> QuerySource::next_batch() {
  batch_.clear();
  guarded([&] { MemoryContextReset(batch_memory_); });
  for (std::size_t bytes = 0;
       bytes < batch_factor_ * kBatchBytes && batch_.size() < batch_factor_ * kBatchRows;) {
    RawRow row;
    if (!(replaying_ ? fetch_set_aside(row) : fetch(row))) break;
    const bool is_blank_line =
        !is_jsonb_ && row.state == RawRow::State::Present && is_blank(row.content);
    bytes += batch_.empty() && is_blank_line ? 0 : row.content.size() + row.place.size();
    if (!is_blank_line) batch_.push_back(row);
  }
  std::vector<catalog::Row> rows;
  for (const RawRow& row : batch_) {
    rows.push_back(
        {row.number, [this, &row](Arena& arena) { return read(row, arena); }, row.place});
  }
  return rows;
}

std::string_view QuerySource::keep(Datum value) {
  MemoryContext current = MemoryContextSwitchTo(batch_memory_);
  const auto* copy = PG_DETOAST_DATUM_COPY(value);
  MemoryContextSwitchTo(current);
  return {VARDATA(copy), VARSIZE(copy) - VARHDRSZ};
}

// One row at a time, because any row may be huge.
bool QuerySource::fetch(RawRow& row) {
  return guarded([&] {
    SPI_connect();
    SPI_cursor_fetch(cursor_, true, 1);
    const bool found = SPI_processed == 1;
    if (found) {
      bool is_null = false;
      const Datum value = SPI_getbinval(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1, &is_null);
      row.number = ++rows_fetched_;
      if (is_null) {
        row.state = RawRow::State::Null;
      } else if (toast_raw_datum_size(value) > kMaxDocumentSize) {
        row.state = RawRow::State::TooLarge;
      } else {
        row.content = keep(value);
      }
      if (has_places_) {
        const Datum place =
            SPI_getbinval(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 2, &is_null);
        if (!is_null) row.place = keep(place);
      }
    }
    SPI_finish();
    return found;
  });
}

void QuerySource::set_aside() {
  guarded([&] {
    if (spool_ == nullptr) {
      TupleDesc columns = CreateTemplateTupleDesc(4);
      TupleDescInitEntry(columns, 1, "number", INT8OID, -1, 0);
      TupleDescInitEntry(columns, 2, "state", INT4OID, -1, 0);
      TupleDescInitEntry(columns, 3, "content", BYTEAOID, -1, 0);
      TupleDescInitEntry(columns, 4, "place", BYTEAOID, -1, 0);
      spool_slot_ = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);
      spool_ = tuplestore_begin_heap(false, false, work_mem);
    }
    MemoryContext current = MemoryContextSwitchTo(batch_memory_);
    for (const RawRow& row : batch_) {
      std::array values{Int64GetDatum(row.number), Int32GetDatum(static_cast<int32>(row.state)),
                        bytes_datum(row.content), bytes_datum(row.place)};
      std::array<bool, 4> nulls{};
      tuplestore_putvalues(spool_, spool_slot_->tts_tupleDescriptor, values.data(), nulls.data());
    }
    MemoryContextSwitchTo(current);
  });
}

void QuerySource::rewind(Batches batches) {
  batch_factor_ = batches == Batches::Large ? kLargeBatchFactor : 1;
  replaying_ = true;
  guarded([&] { tuplestore_rescan(spool_); });
}

bool QuerySource::fetch_set_aside(RawRow& row) {
  return guarded([&] {
    if (!tuplestore_gettupleslot(spool_, true, false, spool_slot_)) return false;
    slot_getallattrs(spool_slot_);
    row = {DatumGetInt64(spool_slot_->tts_values[0]),
           static_cast<RawRow::State>(DatumGetInt32(spool_slot_->tts_values[1])),
           keep(spool_slot_->tts_values[2]), keep(spool_slot_->tts_values[3])};
    return true;
  });
}

catalog::Document QuerySource::read(const RawRow& row, Arena& arena) const {
  if (row.state == RawRow::State::Null) {
    throw Error(
        Code::InvalidParameters, "the document is null",
        is_jsonb_ ? "" : "COPY reads a blank line as null, unless FORCE_NOT_NULL is given.");
  }
  if (row.state == RawRow::State::TooLarge) throw_document_too_large();
  if (!is_jsonb_) return formats::read_document(parse_row(row.content, arena));
  return formats::read_document(guarded([&] {
    return json_of(*reinterpret_cast<const JsonbContainer*>(row.content.data()), arena);
  }));
}

void QuerySource::with_session(const std::function<void(catalog::Session&)>& work) {
  // What a session leaves in the server's memory goes with the batch.
  MemoryContext current = MemoryContextSwitchTo(batch_memory_);
  writing(tenant_, work);
  MemoryContextSwitchTo(current);
}

}  // namespace metagraph::pg
