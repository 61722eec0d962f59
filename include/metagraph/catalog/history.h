// Events together with what they changed. Pending changes count too, the caller's own among them.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "metagraph/catalog/feed.h"

namespace metagraph::catalog {

/// An active edge, as one of its ends sees it.
struct Attachment {
  graph::Edge edge;
  graph::Direction direction = graph::Direction::Out;
  const graph::Event* far = nullptr;  ///< Of the other end, in the same change.
};

/// What a vertex had before a change, or after it, of what the change touched.
struct Side {
  std::optional<graph::Record> record;
  std::vector<Attachment> edges;
  Bytes definition;                       ///< Of a type.
  std::optional<graph::Tagging> tagging;  ///< For an event about a tag, and then nothing else.
};

struct Difference {
  Side before;
  Side after;
};

/// Both are valid only during the call.
using DifferenceVisitor = std::function<void(const Entry&, const Difference&)>;

/// Visits the newest `limit` events of an entity, stored or purged, newest change first. Returns
/// false if it came to where retention or a raw write has cut it. Throws Code::EntityNotFound.
bool read_history(Session& session, const Guid& guid, std::int64_t limit,
                  const DifferenceVisitor& visit);

/// The same until `visit` returns false.
bool scan_history(Session& session, const Guid& guid,
                  const std::function<bool(const Entry&, const Difference&)>& visit);

/// A pending change has no mark.
using ChangeVisitor = std::function<void(const graph::Summary&, const std::optional<graph::Mark>&)>;

/// Visits the calls that began at or after `since`: the numbered ones in order, then the pending
/// ones. Without `since` it starts with the oldest that is kept; with one that retention has
/// passed, it throws Code::HistoryDropped.
void scan_changes(kcv::Store& store, std::optional<graph::Time> since, const ChangeVisitor& visit);

/// Visits the events of those of them that began before `until`.
void read_changes(Session& session, std::optional<graph::Time> since, graph::Time until,
                  const DifferenceVisitor& visit);

/// Throws Code::HistoryDropped if retention has passed `time`.
void require_time_kept(const graph::Bounds& bounds, graph::Time time);

}  // namespace metagraph::catalog
