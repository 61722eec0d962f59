// Plans and runs scans of the foreign tables.
#pragma once

#include "metagraph/pg/server.h"

namespace metagraph::pg {

/// The items of a plan's fdw_private. Its fdw_exprs are the values of the equalities.
enum PlanItem : int {
  UsedColumns,  ///< A list of their numbers.
  /// The equalities, the cheapest to start from first. Each is a list of integers: the column's
  /// number, the value's type, and whether that is an array.
  Equalities,
  LeadColumn,  ///< An Integer: the number of the column to start from, or 0 for a scan.
};

void add_planner_callbacks(FdwRoutine& routine);
void add_executor_callbacks(FdwRoutine& routine);

/// Has the open scans of a tenant read the rest of their rows. On Citus they would otherwise be fed
/// what their own statement goes on to write.
void finish_scans(const std::string& tenant);

/// Lets the planner ask about the values in the tables' columns. It is for _PG_init() alone.
void offer_statistics();

}  // namespace metagraph::pg
