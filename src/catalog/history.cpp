#include "metagraph/catalog/history.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/catalog/tagging_trail.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/rewinder.h"

namespace metagraph::catalog {
namespace {

using graph::Action;
using graph::CellKind;
using graph::Direction;
using graph::Edge;
using graph::Event;
using graph::Position;
using graph::Version;
using graph::VertexId;

constexpr std::int64_t kEventsPerBatch = 2000;
constexpr std::size_t kImageBytesPerBatch = std::size_t{2} << 20U;

// What one change did to each vertex, as far as the step's cells tell.
class Differences {
 public:
  Differences(Session& session, const graph::LoggedChange& change, const graph::Step& step,
              TaggingTrail::SidesByTag taggings)
      : session_(session), screen_(hiding_screen(session)), taggings_(std::move(taggings)) {
    for (const Event& event : change.events) events_[event.vertex] = &event;
    for (const Version& version : step.before) add(version, &Difference::before);
    for (const Version& version : step.after) add(version, &Difference::after);
    for (const auto& [address, sides] : edges_) {
      const auto& [before, after] = sides;
      if (before && after && graph::differ_only_in_place(*before, *after)) continue;
      if (before) attach(*before, &Difference::before);
      if (after) attach(*after, &Difference::after);
    }
  }

  // Not if it is hidden itself, or tells only of edges to hidden entities.
  bool shows(const Event& event) {
    if (!catalog::shows(session_, event)) return false;
    if (event.is_about_tag() || !linked_to_hidden_.contains(event.vertex)) return true;
    const auto& [before, after] = by_vertex_[event.vertex];
    return before.record || after.record || !before.edges.empty() || !after.edges.empty();
  }

  const Difference& of(const Event& event) {
    if (!event.is_about_tag()) return by_vertex_[event.vertex];
    const auto& [before, after] = taggings_[event.tag];
    const bool came = event.action == Action::TagAdded || event.action == Action::CopyAdded;
    const bool went = event.action == Action::TagRemoved || event.action == Action::CopyRemoved;
    of_tag_.before.tagging = came ? std::nullopt : before;
    of_tag_.after.tagging = went ? std::nullopt : after;
    for (Side* side : {&of_tag_.before, &of_tag_.after}) {
      if (screen_ != nullptr && side->tagging) side->tagging = screen_->shown(*side->tagging);
    }
    return of_tag_;
  }

 private:
  void add(const Version& version, Side Difference::*side) {
    checkpoint();
    if (const std::optional<Guid> type = graph::defined_type(version.key)) {
      (by_vertex_[{*type}].*side).definition = version.cell.value;
      return;
    }
    const VertexId id{Guid::from_bytes(ByteReader(version.key).take(Guid::kSize))};
    const CellKind kind = graph::kind_of(version.cell.column);
    if (kind == CellKind::Record && !graph::decode_alias(version.cell.value)) {
      (by_vertex_[id].*side).record = graph::decode_record(id, version.cell.value);
    } else if (kind == CellKind::ActiveEdge) {
      const Edge edge = graph::decode_edge(id, version.cell);
      auto& [before, after] = edges_[graph::edge_address(edge, Direction::Out, arena_)];
      (side == &Difference::before ? before : after) = edge;
    }
  }

  void attach(const Edge& edge, Side Difference::*side) {
    for (const Direction direction : {Direction::Out, Direction::In}) {
      const auto far = events_.find(edge.far(direction));
      if (far == events_.end()) throw_damaged("a change has an edge without an event");
      if (screen_ != nullptr && !screen_->sees(far->first)) {
        linked_to_hidden_.insert(edge.near(direction));
      } else {
        (by_vertex_[edge.near(direction)].*side).edges.push_back({edge, direction, far->second});
      }
    }
  }

  Session& session_;
  Screen* screen_;
  std::set<VertexId> linked_to_hidden_;
  Arena arena_;
  std::pmr::unordered_map<VertexId, const Event*> events_{&arena_};
  // Each edge once, from whichever ends it was read.
  std::pmr::map<kcv::Address, std::pair<std::optional<Edge>, std::optional<Edge>>> edges_{&arena_};
  std::unordered_map<VertexId, Difference> by_vertex_;
  TaggingTrail::SidesByTag taggings_;
  Difference of_tag_;
};

std::optional<Position> position_of(const Event& event, const graph::LoggedChange& change,
                                    const std::optional<graph::Mark>& end) {
  if (!end) return std::nullopt;
  return end->position - (&change.events.back() - &event);
}

// An import may have given the guid to an older vertex, which may have been purged since.
VertexId vertex_that_had(kcv::Store& store, const Guid& guid) {
  Arena arena;
  const VertexId id{guid};
  const kcv::SliceQuery query = graph::record_query(id);
  for (graph::Rewinder rewinder(store, {&query, 1}, arena); !rewinder.done();) {
    const graph::Step step = rewinder.undo(arena);
    for (const auto* versions : {&step.after, &step.before}) {
      if (!versions->empty()) return graph::decode_alias(versions->front().cell.value).value_or(id);
    }
  }
  throw_no_entity(guid);
}

// Changes whose differences are worked out together, because each needs a walk from the present.
class Batch {
 public:
  Batch(Session& session, const DifferenceVisitor& visit)
      : session_(session), store_(session.unscreened().store()), visit_(visit) {}

  void add(const graph::Summary& summary, const std::optional<graph::Mark>& end) {
    members_.push_back({summary.id, end,
                        graph::read_change(store_, summary.id, graph::ChangeParts::All, *arena_)});
    events_ += summary.events;
    for (const Version& image : members_.back().change.before) bytes_ += image.cell.value.size();
    if (events_ >= kEventsPerBatch || bytes_ >= kImageBytesPerBatch) flush();
  }

  void flush() {
    std::map<kcv::ChangeId, graph::Step> steps;
    std::vector<kcv::SliceQuery> queries;
    for (const Member& member : members_) {
      steps.try_emplace(member.id);
      add_queries(member.change, queries, *arena_);
    }
    for (graph::Rewinder rewinder(store_, queries, *arena_);
         !rewinder.done() && rewinder.change_at_hand() >= steps.begin()->first;) {
      if (const auto wanted = steps.find(rewinder.change_at_hand()); wanted != steps.end()) {
        graph::Step step = rewinder.undo(*arena_);
        if (step.change) wanted->second = std::move(step);
      } else {
        Arena scratch;
        rewinder.undo(scratch);
      }
    }
    std::map<kcv::ChangeId, TaggingTrail::SidesByTag> taggings = rewind_taggings();
    for (const auto& [id, end, change] : members_) {
      load_events(session_, change.events);
      Differences differences(session_, change, steps[id], std::move(taggings[id]));
      for (const Event& event : change.events) {
        if (!differences.shows(event)) continue;
        visit_({position_of(event, change, end), id, change, event}, differences.of(event));
      }
    }
    members_.clear();
    arena_ = std::make_unique<Arena>();
    events_ = 0;
    bytes_ = 0;
  }

 private:
  struct Member {
    kcv::ChangeId id;
    std::optional<graph::Mark> end;
    graph::LoggedChange change;
  };

  std::map<kcv::ChangeId, TaggingTrail::SidesByTag> rewind_taggings() {
    std::set<graph::TagId> tags;
    std::map<kcv::ChangeId, std::span<const Event>, std::greater<>> events;
    for (const Member& member : members_) {
      events[member.id] = member.change.events;
      for (const Event& event : member.change.events) {
        if (event.is_about_tag()) tags.insert(event.tag);
      }
    }
    TaggingTrail trail(store_, tags);
    std::map<kcv::ChangeId, TaggingTrail::SidesByTag> taggings;
    for (const auto& [id, of_change] : events) taggings[id] = trail.around(id, of_change, *arena_);
    return taggings;
  }

  // Every record and edge that the change wrote is among its before-images or belongs to a vertex
  // it made.
  static void add_queries(const graph::LoggedChange& change, std::vector<kcv::SliceQuery>& queries,
                          Arena& arena) {
    for (const Version& image : change.before) {
      if (graph::kind_of(image.cell.column) == CellKind::Tag) continue;
      queries.push_back(graph::one_cell(image.address(), arena));
    }
    for (const Event& event : change.events) {
      if (event.action == Action::Created) {
        queries.push_back(graph::record_query(event.vertex));
        queries.push_back(graph::edge_query({event.vertex}, arena));
      } else if (event.action == Action::TypeCreated) {
        queries.push_back(graph::one_cell(graph::definition_address(event.guid, arena), arena));
      }
    }
  }

  Session& session_;
  kcv::Store& store_;
  const DifferenceVisitor& visit_;
  std::vector<Member> members_;
  std::unique_ptr<Arena> arena_ = std::make_unique<Arena>();
  std::int64_t events_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

bool read_history(Session& session, const Guid& guid, std::int64_t limit,
                  const DifferenceVisitor& visit) {
  return scan_history(session, guid, [&](const Entry& entry, const Difference& difference) {
    if (limit > 0) visit(entry, difference);
    return --limit > 0;
  });
}

bool scan_history(Session& session, const Guid& guid,
                  const std::function<bool(const Entry&, const Difference&)>& visit) {
  kcv::Store& store = session.unscreened().store();
  const VertexId vertex = vertex_that_had(store, guid);
  if (Screen* screen = hiding_screen(session); screen != nullptr && !screen->sees(vertex)) {
    throw_no_entity(guid);
  }
  Arena arena;
  const std::array queries{graph::record_query(vertex), graph::edge_query({vertex}, arena),
                           graph::edge_query({.vertex = vertex, .deleted = true}, arena),
                           graph::holdings_query(vertex, arena)};
  TaggingTrail trail(store, tags_ever_held(store, vertex));
  bool complete = true;
  for (graph::Rewinder rewinder(store, queries, arena); !rewinder.done();) {
    const kcv::ChangeId id = rewinder.change_at_hand();
    Arena scratch;
    const graph::Step step = rewinder.undo(scratch);
    complete = complete && step.change;
    if (!step.change) continue;
    const graph::LoggedChange& change = *step.change;
    const std::optional<graph::Mark> end = graph::read_standings(store, {&id, 1})[0].numbered;
    Differences differences(session, change, step, trail.around(id, change.events, scratch));
    auto left = std::ranges::count(change.events, vertex, &Event::vertex);
    for (auto i = change.events.size(); i-- > 0;) {
      const Event& event = change.events[i];
      if (event.vertex != vertex) continue;
      const bool has_more = --left > 0 || !rewinder.done();
      if (!differences.shows(event)) continue;
      const Entry entry{position_of(event, change, end), id, change, event, has_more};
      if (!visit(entry, differences.of(event))) return complete;
    }
  }
  return complete;
}

void scan_changes(kcv::Store& store, std::optional<graph::Time> since, const ChangeVisitor& visit) {
  const graph::Bounds bounds = graph::read_bounds(store);
  if (since) require_time_kept(bounds, *since);
  const auto offer = [&](const graph::Summary& change, const std::optional<graph::Mark>& end) {
    if (change.began >= since) visit(change, end);
    return true;
  };
  // A change is numbered after it began, but there is no telling how long after.
  graph::scan_numbered(
      store, since ? graph::last_position_before(store, bounds, *since) : bounds.dropped.position,
      offer);
  graph::scan_pending(store, [&](const graph::Summary& change) { return offer(change, {}); });
}

void read_changes(Session& session, std::optional<graph::Time> since, graph::Time until,
                  const DifferenceVisitor& visit) {
  Batch batch(session, visit);
  scan_changes(session.store(), since, [&](const graph::Summary& change, const auto& end) {
    if (change.began < until) batch.add(change, end);
  });
  batch.flush();
}

void require_time_kept(const graph::Bounds& bounds, graph::Time time) {
  if (bounds.dropped.position <= 0 || time >= bounds.dropped.at) return;
  throw Error(Code::HistoryDropped, "retention has dropped the history of that time",
              "The column dropped_until of metagraph.maintenance says how far back it goes.");
}

}  // namespace metagraph::catalog
