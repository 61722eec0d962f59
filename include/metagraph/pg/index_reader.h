// Reads slices straight from a store table's primary key, which spares the executor's work for
// each.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "metagraph/kcv/store.h"
#include "metagraph/pg/statements.h"

namespace metagraph::pg {

/// The answers to some queries: their cells, one query's after another's, and how many each has.
struct ReadCells {
  std::pmr::vector<kcv::Cell>& cells;
  std::vector<std::size_t> counts;
};

/// Fills `out`, whose counts must be zero, with what a statement under `reading` would find.
/// Returns false, having read nothing, unless the table is plain, local and the current role's:
/// this passes over privileges, row security and whatever else the planner would apply.
/// It is fastest if the queries are in order of their keys and starts.
bool read_from_index(const std::string& schema, const std::string& table, const Reading& reading,
                     std::span<const kcv::SliceQuery* const> queries, Arena& arena, ReadCells& out);

}  // namespace metagraph::pg
