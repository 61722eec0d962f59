// A tenant as it was.
#pragma once

#include <functional>

#include "metagraph/catalog/session.h"
#include "metagraph/graph/change_log.h"

namespace metagraph::catalog {

/// Runs `read` in a session that shows the vertices, edges and types as they were at the end of
/// the last numbering batch at or before `time`. It has no indexes and no directory, and cannot
/// write. Throws Code::HistoryDropped if retention has passed `time`.
void as_of(Session& present, graph::Time time, const std::function<void(Session&)>& read);

}  // namespace metagraph::catalog
