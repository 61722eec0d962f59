#include "metagraph/catalog/notices.h"

#include <algorithm>
#include <set>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/feed.h"
#include "metagraph/catalog/past.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/catalog/screened_session.h"
#include "metagraph/graph/reader.h"

namespace metagraph::catalog {
namespace {

using graph::Action;
using graph::Event;
using graph::Position;
using graph::Record;
using Visitor = std::function<void(Position, const Notice*)>;

constexpr std::size_t kMostAtOnce = 1000;

std::optional<Announced> operation_of(const Event& event) {
  switch (event.action) {
    case Action::Created:
      return event.deleted ? std::nullopt : std::optional(Announced::Create);
    case Action::Updated:
    case Action::Linked:
    case Action::CustomAttributesUpdated:
      return event.deleted ? std::nullopt : std::optional(Announced::Update);
    case Action::Deleted:
      return Announced::Delete;
    case Action::Purged:  // Of an active entity, when an import gives it another guid.
      return event.deleted ? std::nullopt : std::optional(Announced::Delete);
    case Action::TagAdded:
    case Action::CopyAdded:
      return Announced::TagAdd;
    case Action::TagUpdated:
    case Action::CopyUpdated:
      return Announced::TagUpdate;
    case Action::TagRemoved:
    case Action::CopyRemoved:
      return Announced::TagDelete;
    default:
      return std::nullopt;
  }
}

struct Planned {
  Announced operation;
  const Event* event;

  // Who knows entities by name must hear that the old guid has gone before the new one comes.
  int rank() const { return event->action == Action::Purged ? -1 : static_cast<int>(operation); }
};

std::vector<Planned> plan_notices(const graph::LoggedChange& change, Session& past) {
  std::vector<Planned> planned;
  std::set<std::pair<Announced, Guid>> seen;
  const bool is_purge = std::ranges::any_of(change.events, [](const Event& event) {
    return event.action == Action::Purged && event.deleted;
  });
  for (const Event& event : change.events) {
    checkpoint();
    if (is_purge && event.action == Action::Linked) continue;
    const std::optional<Announced> operation = operation_of(event);
    if (operation && !past.types().at(event.type).internal && shows(past, event) &&
        seen.emplace(*operation, event.guid).second) {
      planned.push_back({*operation, &event});
    }
  }
  std::ranges::stable_sort(planned, {}, &Planned::rank);
  return planned;
}

void visit_batch(Session& past, const graph::Byline& byline, std::span<const Planned> batch,
                 Position position, const Visitor& visit) {
  Arena arena;
  std::vector<Guid> guids;
  for (const Planned& each : batch) guids.push_back(each.event->guid);
  const std::vector<std::optional<Record>> records =
      graph::Reader(past.store(), arena).records_by_guid(guids);
  std::vector<const Record*> found;
  for (const std::optional<Record>& record : records) {
    if (record) found.push_back(&*record);
  }
  // An entity may have several notices.
  std::ranges::sort(found, {}, &Record::id);
  found.erase(std::ranges::unique(found, {}, &Record::id).begin(), found.end());
  MarkReader marks(past, arena);
  marks.load(found, MarkReader::Terms::Left);

  for (std::size_t i = 0; i < batch.size(); ++i) {
    const auto& [operation, event] = batch[i];
    const std::optional<Record>& record = records[i];
    const Notice notice{operation,
                        byline,
                        *event,
                        past.types(),
                        record ? &*record : nullptr,
                        marks.of(event->vertex).tags};
    visit(position++, &notice);
  }
}

// Visits the positions from that of `first` to the end of its change, or `limit` of them.
void visit_change(Playback& playback, const Entry& first, std::int64_t limit,
                  const Visitor& visit) {
  const std::vector<Event>& events = first.change.events;
  auto next = static_cast<std::size_t>(&first.event - events.data());
  const Position start = first.position.value_or(0) - static_cast<Position>(next);
  const std::size_t end = std::min(events.size(), next + static_cast<std::size_t>(limit));
  Session& past = playback.after(start + std::ssize(events) - 1, first.change.origin);
  const std::vector<Planned> planned = plan_notices(first.change, past);
  while (next < std::min(end, planned.size())) {
    const std::size_t count = std::min({end - next, planned.size() - next, kMostAtOnce});
    visit_batch(past, first.change.byline, std::span(planned).subspan(next, count),
                start + static_cast<Position>(next), visit);
    next += count;
  }
  for (; next < end; ++next) visit(start + static_cast<Position>(next), nullptr);
}

}  // namespace

void read_notices(Session& session, Position after, std::int64_t limit, const Visitor& visit) {
  Playback playback(session);
  ScreenedSession every_position(session.unscreened(), nullptr);
  kcv::ChangeId visited = 0;
  std::int64_t left = limit;
  read_feed(every_position, after, limit, [&](const Entry& entry) {
    if (std::exchange(visited, entry.change_id) != entry.change_id) {
      visit_change(playback, entry, left, visit);
    }
    --left;
    return true;
  });
}

}  // namespace metagraph::catalog
