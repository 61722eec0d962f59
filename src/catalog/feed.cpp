#include "metagraph/catalog/feed.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/screen.h"

namespace metagraph::catalog {

using graph::Position;

namespace {

void require_not_negative(Position position) {
  if (position >= 0) return;
  throw Error(Code::InvalidParameters, cat("the position ", position, " is negative"));
}

}  // namespace

void require_kept(const graph::Bounds& bounds, Position after) {
  require_not_negative(after);
  if (after >= bounds.dropped.position) return;
  throw Error(
      Code::HistoryDropped,
      cat("retention has dropped the positions ", after + 1, " to ", bounds.dropped.position,
          " of the feed"),
      cat("Read the entities afresh, and go on after position ", bounds.dropped.position, '.'));
}

void require_given(const graph::Bounds& bounds, Position position) {
  require_not_negative(position);
  if (position <= bounds.last.position) return;
  throw Error(Code::InvalidParameters,
              cat("the feed ends at position ", bounds.last.position, ", before ", position));
}

Position read_feed(Session& session, Position after, std::int64_t limit,
                   const EntryVisitor& visit) {
  const graph::Bounds bounds = graph::read_bounds(session.store());
  require_kept(bounds, after);
  if (after >= bounds.last.position) return after;
  graph::scan_numbered(
      session.store(), after, [&](const graph::Summary& summary, const graph::Mark& end) {
        Arena arena;
        const graph::LoggedChange change =
            graph::read_change(session.store(), summary.id, graph::ChangeParts::Events, arena);
        const Position before = end.position - std::ssize(change.events);
        if (before > after || summary.events != std::ssize(change.events)) {
          throw_damaged(cat("the feed has a gap after position ", after));
        }
        load_events(session,
                    std::span(change.events).subspan(static_cast<std::size_t>(after - before)));
        while (after < end.position && limit > 0) {
          checkpoint();
          const graph::Event& event = change.events[static_cast<std::size_t>(after++ - before)];
          if (!shows(session, event)) continue;
          if (visit({after, summary.id, change, event, after < bounds.last.position})) --limit;
        }
        return limit > 0;
      });
  return after;
}

}  // namespace metagraph::catalog
