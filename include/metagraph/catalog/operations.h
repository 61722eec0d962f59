// The administrative operations in the log: purges, imports and changes of types.
#pragma once

#include <span>
#include <vector>

#include "metagraph/catalog/session.h"
#include "metagraph/graph/log_topics.h"

namespace metagraph::catalog {

/// A change that both creates and updates types is two operations.
struct Operation : graph::ListedChange {
  /// Made of its time, topic and change, so it is stored nowhere.
  Guid guid() const;
};

/// All that the log still has, newest first. It reads none of their changes.
std::span<const Operation> list_operations(Session& session, Arena& arena);

/// What an operation was done to.
struct Outcome {
  std::vector<Guid> purged;
  std::vector<std::pair<graph::Symbol, std::int64_t>> imported;  ///< Counts by type.
  std::vector<Bytes> definitions;  ///< As it left them, or as they were before it deleted them.
};

/// One for each operation. It reads each of their changes, and goes back through the history of
/// their types once for all.
std::vector<Outcome> read_outcomes(Session& session, std::span<const Operation> operations,
                                   Arena& arena);

/// The records that the operation with this guid purged, if any. Their types need not exist any
/// more. Throws Code::EntityNotFound if the log has no such operation.
std::vector<graph::Record> read_purged(Session& session, const Guid& operation, Arena& arena);

}  // namespace metagraph::catalog
