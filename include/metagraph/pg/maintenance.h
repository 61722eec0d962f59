// The work that the worker and maintain() do for a tenant. It needs READ COMMITTED and the admin
// level, and each function holds its locks until the transaction ends.
#pragma once

#include <cstdint>
#include <string>

#include "metagraph/catalog/upkeep.h"
#include "metagraph/pg/fence.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {

struct Numbered {
  std::int64_t changes = 0;
  bool needs_resharding = false;
  bool needs_trimming = false;
};

/// Numbers the changes of committed transactions, and notifies if there were any. It also sets a
/// new target if the shards have outgrown the split size.
Numbered number_changes(const std::string& tenant);

/// Whether a prepared transaction may have used the tenant. It errs towards true.
bool may_have_prepared_work(const std::string& tenant);

/// Whether trim_history() would drop anything.
bool needs_trimming(TableSession& session, const catalog::Upkeep& upkeep);

/// Drops the oldest few hundred changes that retention has passed, and returns how many.
std::int64_t trim_history(const std::string& tenant);

/// Merges the pending list of the directory's GIN index, all of which every search has to read.
void merge_pending_words(const std::string& tenant);

/// So many take a few tens of milliseconds, for which writers wait.
constexpr std::int64_t kCellsPerStep = 2000;

struct Moved {
  std::int64_t cells_visited = 0;
  std::int64_t cells_moved = 0;
  bool paused = false;  ///< A writer kept the fence, and nothing was done.
  bool has_more = false;
};

/// Takes the exclusive fence, and brings about `most_cells` cells to their new shards.
Moved reshard_step(const std::string& tenant, std::int64_t most_cells, MoversFence& fence);

/// Makes the tables that are missing, and leaves the rest to reshard_step(). If cells are moving
/// already, that move is finished first.
void set_target_shards(TableSession& session, int shards);

}  // namespace metagraph::pg
