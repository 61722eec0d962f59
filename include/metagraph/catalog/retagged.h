// The entities whose own tags have changed.
#pragma once

#include <optional>
#include <span>

#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

/// The present records of the entities on which a call that began at or after `since` added,
/// updated or removed a tag directly. It reads only those calls. Without `since` it starts with
/// the oldest that is kept; with one that retention has passed, it throws Code::HistoryDropped.
std::span<const graph::Record> read_retagged(Session& session, std::optional<graph::Time> since,
                                             Arena& arena);

}  // namespace metagraph::catalog
