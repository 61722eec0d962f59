// What the planner is told about a foreign table's rows.
#pragma once

#include <span>

#include "metagraph/pg/foreign_table.h"

namespace metagraph::pg {

/// A value, and the share of the rows that have it.
struct Share {
  const char* value = nullptr;
  float of_rows = 0;
};

/// It lives in the current memory context.
struct Estimates {
  ViewTable table;
  double rows = 0;
  /// By column: whether a cursor can start from its values.
  std::span<bool> can_lead;
  /// The commonest types of entity, if the directory has been analysed.
  std::span<Share> types;
};

/// A role without access to the tenant gets figures that do not depend on it, and no error.
Estimates& estimate(Oid table);

/// A row as in pg_statistic, or nullptr if nothing is known. It must run inside guarded().
HeapTuple column_statistics(const Estimates& estimates, int column);

}  // namespace metagraph::pg
