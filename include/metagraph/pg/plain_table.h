// Reaches a tenant's table without a statement, which spares the executor's work for each row.
//
// That passes over privileges, row security, rules, triggers and constraints, so it is done only
// for a table of the current role's that has none of them. Callers fall back on a statement.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "metagraph/pg/statements.h"

namespace metagraph::pg {

struct ColumnShape {
  Oid type;
  bool not_null;
};

/// A table, and what the code expects it to look like.
struct TableSpec {
  std::string schema;  ///< Neither name is quoted.
  std::string name;
  std::span<const ColumnShape> columns;

  std::string quoted() const { return identifier(schema) + '.' + name; }
};

/// Runs inside guarded(), under the snapshot that a statement would have, in a memory context that
/// ends with it. Returns false, having done nothing, if the table's indexes do not suit it.
using TableWork = std::function<bool(Relation)>;

/// Locks the table in `mode` until the transaction ends, and runs `work`. Returns false, having
/// done nothing else, unless the table is plain and metagraph.direct_access is on.
bool with_plain_table(const TableSpec& spec, LOCKMODE mode, const Reading& reading,
                      const TableWork& work);

}  // namespace metagraph::pg
