// The numbered events of a tenant, in order.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "metagraph/catalog/session.h"
#include "metagraph/graph/numbering.h"

namespace metagraph::catalog {

/// One event. It is valid only while it is visited.
struct Entry {
  std::optional<graph::Position> position;  ///< None while its change is pending.
  kcv::ChangeId change_id;
  const graph::LoggedChange& change;
  const graph::Event& event;
  bool has_more = false;  ///< The log goes on beyond it.
};

/// Returns whether the entry counts towards the limit.
using EntryVisitor = std::function<bool(const Entry&)>;

/// Visits the shown events after a position until `limit` of them count, and returns the position
/// of the last one visited. Throws Code::HistoryDropped if retention has dropped the next.
graph::Position read_feed(Session& session, graph::Position after, std::int64_t limit,
                          const EntryVisitor& visit);

/// Throws Code::HistoryDropped if retention has dropped the position after `after`.
void require_kept(const graph::Bounds& bounds, graph::Position after);
/// Throws Code::InvalidParameters if the feed has not come so far.
void require_given(const graph::Bounds& bounds, graph::Position position);

}  // namespace metagraph::catalog
