// Finds cells straight from the primary key of a plain store table (plain_table.h).
#pragma once

#include <array>
#include <span>
#include <vector>

#include "metagraph/kcv/store.h"
#include "metagraph/pg/plain_table.h"

namespace metagraph::pg {

/// id, g_key, g_column and g_value.
inline constexpr std::array<ColumnShape, 4> kStoreColumns{
    {{INT8OID, true}, {BYTEAOID, true}, {BYTEAOID, true}, {BYTEAOID, true}}};

/// The answers to some queries: their cells, one query's after another's, and how many each has.
struct ReadCells {
  std::pmr::vector<kcv::Cell>& cells;
  std::vector<std::size_t> counts;
  /// Each row that the snapshot does not see takes one off. At 0 the read stops, unfinished.
  std::size_t patience = SIZE_MAX;
};

// Each returns false, having done nothing, unless the table is plain. Both are fastest if their
// arguments are in order of addresses.

/// Fills `out`, whose counts must be zero, with what a statement under `reading` would find.
bool read_from_index(const TableSpec& spec, const Reading& reading,
                     std::span<const kcv::SliceQuery* const> queries, Arena& arena, ReadCells& out);

/// Locks the cells that exist, in the order given, as SELECT ... FOR UPDATE and its kin would.
bool lock_from_index(const TableSpec& spec, const Reading& reading,
                     std::span<const kcv::Lock* const> locks);

}  // namespace metagraph::pg
