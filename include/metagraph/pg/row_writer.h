// Adds rows to a function's result. It lays each out straight from its bytes, because making a
// datum of every field first would take longer than a walk through cached lineage.
#pragma once

#include <string_view>

#include "metagraph/pg/server.h"

namespace metagraph::pg {

/// It calls the server, so all of it must run inside guarded(). Its memory is that of the context
/// in which it is made. A row is begin(), a value for each column in order, and finish().
class RowWriter {
 public:
  RowWriter(TupleDesc columns, Tuplestorestate* result);

  void begin(bool has_nulls);
  void add_null() { ++column_; }
  /// The content of a text or bytea, or all of a value of fixed size, such as a uuid.
  void add_bytes(std::string_view bytes);
  void add_datum(Datum value);
  void finish();

 private:
  /// Room for the present column, which is thereby done.
  char* take(std::size_t size, char alignment);
  MinimalTuple row() const { return reinterpret_cast<MinimalTuple>(row_.data); }

  TupleDesc columns_;
  Tuplestorestate* result_;
  TupleTableSlot* slot_;
  StringInfoData row_{};
  int column_ = 0;
};

}  // namespace metagraph::pg
