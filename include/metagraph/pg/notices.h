// Tells the caller what a call has left out.
#pragma once

#include "metagraph/catalog/mutations.h"
#include "metagraph/kcv/store.h"

namespace metagraph::pg {

/// A WARNING for each type of which something was not stored.
void warn_of(const catalog::Omissions& omissions);

/// These two say that an answer from the log is cut short.
void notice_history_cut();
void notice_if_changes_dropped(kcv::Store& store);

}  // namespace metagraph::pg
