// Where the values of a query's columns come from, by the server's own resolved query tree.
//
// A column's sources are the columns that its value is computed from. Those that only choose rows
// (WHERE, ON, GROUP BY, HAVING, FILTER, EXISTS, the right side of EXCEPT) are none of them.
#pragma once

#include <compare>
#include <map>
#include <set>

#include "metagraph/pg/guard.h"

namespace metagraph::pg {

struct ColumnId {
  Oid relation = InvalidOid;
  int number = 0;

  auto operator<=>(const ColumnId&) const = default;
};

/// Nothing in it is a source of itself.
struct QueryLineage {
  std::set<Oid> inputs;  ///< Every relation that it reads or names, for whatever purpose.
  std::set<Oid> outputs;
  std::map<ColumnId, std::set<ColumnId>> columns;  ///< Each written column, with its sources.
};

/// Of a SELECT whose columns are, in order, those of `output`. The query must not be rewritten yet.
QueryLineage trace_select(const Query& query, Oid output);

/// Of an INSERT, UPDATE or MERGE, and of those among its WITH queries.
QueryLineage trace_writes(const Query& query);

/// Of a view or materialized view, which it locks. Empty for any other relation.
QueryLineage trace_view(Oid view);

}  // namespace metagraph::pg
