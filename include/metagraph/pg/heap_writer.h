// Adds rows straight to a plain table (plain_table.h) and its indexes.
#pragma once

#include <cstddef>
#include <functional>

#include "metagraph/pg/plain_table.h"

namespace metagraph::pg {

struct NewRows {
  std::size_t count;
  /// Fills in a row, whose nulls start as false. It runs inside guarded().
  std::function<void(std::size_t row, Datum* values, bool* nulls)> make;
};

/// Does what INSERT would, a page at a time. Returns false, having added nothing, if the table is
/// not plain or has an index that only the executor can keep.
bool insert_into_heap(const TableSpec& table, const Reading& reading, const NewRows& rows);

/// Adds rows in order, and stops before the first that may be a duplicate, without waiting for
/// anyone. Returns how many it added. INSERT ... ON CONFLICT can take the rest from there.
std::size_t insert_while_unique(const TableSpec& table, const Reading& reading,
                                const NewRows& rows);

}  // namespace metagraph::pg
