// How large a table is, wherever Citus keeps its rows.
#pragma once

#include <cstdint>

#include "metagraph/pg/guard.h"

namespace metagraph::pg {

struct TableSize {
  std::int64_t bytes = 0;  ///< With the indexes.
  std::int64_t rows = 0;   ///< As the planner would estimate.
};

/// Zero for what is no table, or has been dropped.
TableSize size_of(Oid table);

}  // namespace metagraph::pg
