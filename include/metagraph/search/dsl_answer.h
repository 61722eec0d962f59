// Runs the plan of a DSL query.
#pragma once

#include <functional>
#include <span>

#include "metagraph/search/dsl_plan.h"

namespace metagraph::search::dsl {

/// A value for each column, as graph/values.h encodes it. A sum is a double.
using Cells = std::span<const Bytes>;

/// If there are both entities and rows, they are in step.
struct Answer {
  std::span<const graph::Record> entities;  ///< None if the plan merges.
  std::span<const Cells> rows;              ///< None if the plan has no columns.
  bool has_more = false;                    ///< The limit left something out.
};

Answer answer(catalog::Session& session, const Plan& plan, Arena& arena);

/// Its arguments are valid only during the call. There is no entity if the plan merges.
using RowVisitor = std::function<void(const graph::Record* entity, Cells cells, bool has_more)>;

/// The same answer, a row at a time. A plain list of all matches is never held in memory.
void for_each_row(catalog::Session& session, const Plan& plan, const RowVisitor& visit);

}  // namespace metagraph::search::dsl
