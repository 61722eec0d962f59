// Tells the caller that an answer from the log is cut short.
#pragma once

#include "metagraph/graph/numbering.h"
#include "metagraph/pg/guard.h"

namespace metagraph::pg {

inline void notice_history_cut() {
  guarded([] {
    ereport(NOTICE, errmsg("retention or kcv_mutate has dropped the entity's earlier history"));
  });
}

inline void notice_if_changes_dropped(kcv::Store& store) {
  if (graph::read_bounds(store).dropped.position == 0) return;
  guarded([] { ereport(NOTICE, errmsg("retention has dropped earlier changes")); });
}

}  // namespace metagraph::pg
