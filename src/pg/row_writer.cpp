// The layout is that of heap_form_minimal_tuple(), which access/htup_details.h describes.

#include "metagraph/pg/row_writer.h"

#include "metagraph/pg/datums.h"

namespace metagraph::pg {

RowWriter::RowWriter(TupleDesc columns, Tuplestorestate* result)
    : columns_(columns),
      result_(result),
      slot_(MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple)) {
  initStringInfo(&row_);
}

void RowWriter::begin(bool has_nulls) {
  const std::size_t header =
      MAXALIGN(SizeofMinimalTupleHeader + (has_nulls ? BITMAPLEN(columns_->natts) : 0));
  std::memset(row_.data, 0, header);
  row_.len = static_cast<int>(header);
  column_ = 0;
  HeapTupleHeaderSetNatts(row(), columns_->natts);
  row()->t_infomask = HEAP_HASVARWIDTH | (has_nulls ? HEAP_HASNULL : 0);
  row()->t_hoff = header + MINIMAL_TUPLE_OFFSET;
}

char* RowWriter::take(std::size_t size, char alignment) {
  if (size + MAXIMUM_ALIGNOF >= static_cast<std::size_t>(row_.maxlen - row_.len)) {
    enlargeStringInfo(&row_, static_cast<int>(std::min(size + MAXIMUM_ALIGNOF, MaxAllocSize)));
  }
  if ((row()->t_infomask & HEAP_HASNULL) != 0) row()->t_bits[column_ / 8] |= 1U << (column_ % 8);
  ++column_;
  std::memset(row_.data + row_.len, 0, MAXIMUM_ALIGNOF);  // Readers tell padding by its zeros.
  const auto start = att_align_nominal(row_.len, alignment);
  row_.len = static_cast<int>(start + size);
  return row_.data + start;
}

void RowWriter::add_bytes(std::string_view bytes) {
  const auto& column = *TupleDescAttr(columns_, column_);
  char* content = nullptr;
  if (column.attlen == std::ssize(bytes)) {
    content = take(bytes.size(), column.attalign);
  } else if (column.attlen != -1) {
    elog(ERROR, "column %d of the result has the wrong size", column_ + 1);
  } else if (column.attstorage != TYPSTORAGE_PLAIN &&
             bytes.size() + VARHDRSZ_SHORT <= VARATT_SHORT_MAX) {
    char* value = take(bytes.size() + VARHDRSZ_SHORT, TYPALIGN_CHAR);
    SET_VARSIZE_SHORT(value, bytes.size() + VARHDRSZ_SHORT);
    content = value + VARHDRSZ_SHORT;
  } else {
    char* value = take(bytes.size() + VARHDRSZ, column.attalign);
    SET_VARSIZE(value, bytes.size() + VARHDRSZ);
    content = value + VARHDRSZ;
  }
  bytes.copy(content, bytes.size());
}

void RowWriter::add_datum(Datum value) {
  const auto& column = *TupleDescAttr(columns_, column_);
  if (column.attbyval) {
    char* place = take(column.attlen, column.attalign);
    store_att_byval(place, value, column.attlen);
  } else if (column.attlen > 0) {
    add_bytes({DatumGetPointer(value), static_cast<std::size_t>(column.attlen)});
  } else {
    add_bytes(bytes_of(value));
  }
}

void RowWriter::finish() {
  row()->t_len = row_.len;
  tuplestore_puttupleslot(result_, ExecStoreMinimalTuple(row(), slot_, false));
}

}  // namespace metagraph::pg
