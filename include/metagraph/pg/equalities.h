// Recognises the conditions of a query that a cursor can take over, and converts their values.
#pragma once

#include <optional>

#include "metagraph/pg/foreign_table.h"

namespace metagraph::pg {

/// `column = value` or `column = ANY (value)`, where the value is the same for a whole scan.
struct Equality {
  int column = 0;
  Expr* value = nullptr;
  Oid value_type = InvalidOid;  ///< Of an element, if it is an array.
  bool is_array = false;
};

/// The number of the column of `rel` that `expression` is, or else 0.
int column_number(const RelOptInfo& rel, Expr* expression);

/// It calls the server, and so must run inside guarded().
std::optional<Equality> match_equality(PlannerInfo* root, const RelOptInfo& rel,
                                       const ViewTable& table, RestrictInfo* clause);

/// Whether restriction_for() always gives a restriction that a cursor can keep to for such a
/// column. Otherwise the server must test the condition as well.
bool is_always_restricted(const Column& column);

/// None if more stored values could be equal than it can list. It ignores `equality.value`.
std::optional<catalog::Restriction> restriction_for(const Column& column, const Equality& equality,
                                                    NullableDatum value);

}  // namespace metagraph::pg
