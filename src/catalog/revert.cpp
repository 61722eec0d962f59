#include "metagraph/catalog/revert.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/batches.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/catalog/undo_plan.h"
#include "metagraph/graph/numbering.h"

namespace metagraph::catalog {
namespace {

using kcv::ChangeId;

[[noreturn]] void throw_missing(kcv::Store& store, ChangeId id, bool once_existed) {
  const std::vector<ChangeId> oldest = graph::list_changes(store, 0, 1);
  if (once_existed || (id > 0 && graph::read_bounds(store).dropped.position > 0 &&
                       (oldest.empty() || id < oldest.front()))) {
    throw Error(
        Code::HistoryDropped, "retention has dropped it",
        "The column dropped_until of metagraph.maintenance says how far back the log goes.");
  }
  throw Error(Code::ChangeNotFound, "there is no such change",
              "metagraph.history() and metagraph.changes() show the ids of committed changes.");
}

void check_revertible(const graph::LoggedChange& change) {
  if (change.origin == graph::Origin::Types) {
    throw Error(Code::NotRevertible, "it changed types",
                "metagraph.changes() shows the definitions that they had.");
  }
  if (change.origin == graph::Origin::Raw) {
    throw Error(Code::NotRevertible, "it was a raw write, which keeps no old values");
  }
  if (change.origin == graph::Origin::Tracking) {
    throw Error(Code::NotRevertible, "it followed the database's own tables",
                "Undo the DDL, and the catalog follows.");
  }
  if (std::ranges::count(change.events, graph::Action::Purged, &graph::Event::action) > 0) {
    throw Error(Code::NotRevertible, change.origin == graph::Origin::Import
                                         ? "it gave an entity another guid"
                                         : "it purged entities, which is for good");
  }
}

void check_shown(Session& session, ChangeId id, std::span<const graph::Event> events) {
  for (const graph::Event& event : events) {
    checkpoint();
    const bool is_copy = event.is_about_tag() && event.tag.source != event.vertex;
    if (is_copy || !event.is_about_entity() || shows(session, event)) continue;
    throw Error(Code::AccessDenied,
                cat("permission denied: change ", id, " concerns something that a policy hides"));
  }
}

// The changes of the call, in runs that each fit a plan. The newest run comes first.
std::vector<std::vector<ChangeId>> runs_of(Session& session, ChangeId id, std::size_t most_events) {
  kcv::Store& store = session.store();
  std::vector<std::vector<ChangeId>> runs;
  std::size_t events = 0;
  for (const ChangeId member : graph::series_of(store, id)) {
    Arena arena;
    const auto change = graph::find_change(store, member, graph::ChangeParts::Events, arena);
    if (!change) throw_missing(store, member, member != id);
    check_revertible(*change);
    check_shown(session, id, change->events);
    if (runs.empty() || events + change->events.size() > most_events) {
      runs.emplace_back();
      events = 0;
    }
    runs.back().push_back(member);
    events += change->events.size();
  }
  std::ranges::reverse(runs);
  return runs;
}

void add_up(Undone& total, Undone part) {
  total.deleted += part.deleted;
  total.restored += part.restored;
  total.updated += part.updated;
  total.edges += part.edges;
  total.tags += part.tags;
  total.conflict_count += part.conflict_count - std::ssize(part.conflicts);
  for (Conflict& conflict : part.conflicts) total.add(std::move(conflict));
}

RevertReport undo_runs(Session& session, std::span<const std::vector<ChangeId>> runs) {
  RevertReport report;
  graph::Series series;
  for (const std::vector<ChangeId>& run : runs) {
    Arena past;
    const Effects effects = read_effects(session.store(), run, past);
    add_up(report, write_batch(session, series,
                               [&](Editor& editor) { return plan_undo(editor, effects); }));
  }
  report.change = series.first();
  return report;
}

}  // namespace

void Undone::add(Conflict conflict) {
  ++conflict_count;
  if (conflicts.size() < kMaxReportedConflicts) conflicts.push_back(std::move(conflict));
}

RevertReport revert(Session& session, ChangeId id, std::size_t events_per_plan) {
  try {
    return undo_runs(session, runs_of(session, id, events_per_plan));
  } catch (const Error& error) {
    if (ends_the_call(error)) throw;
    throw error.within(cat("cannot revert change ", id));
  }
}

}  // namespace metagraph::catalog
