#include "metagraph/traversal/lineage.h"

#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/graph/reader.h"
#include "metagraph/traversal/walk.h"

namespace metagraph::traversal {
namespace {

using graph::Edge;
using graph::VertexId;

// An edge, from where the data comes to where it goes.
struct Crossing {
  VertexId from;
  VertexId to;
  Guid guid;
};

// Goes one way, a process at a time.
class Stepper {
 public:
  Stepper(catalog::Session& session, const graph::Record& start, Flow flow, Arena& arena)
      : session_(session), flow_(flow), arena_(arena) {
    (session.types().at(start.type).is_dataset ? datasets_ : processes_).add(start.id);
  }

  bool is_finished() const {
    return datasets_done_ == datasets_.ids().size() &&
           has_far_side_.size() == processes_.ids().size();
  }

  // The edges of the next step, valid until the one after.
  std::span<const Crossing> step() {
    crossings_.clear();
    Arena level;
    const std::span<const VertexId> frontier = datasets_.ids().subspan(datasets_done_);
    datasets_done_ = datasets_.ids().size();
    const std::pmr::vector<const Edge*> near_side = read(frontier, Role::Dataset, level);
    for (const Edge* edge : near_side) {
      checkpoint();
      processes_.add(edge->from);
    }

    const std::span<const VertexId> met = processes_.ids().subspan(has_far_side_.size());
    has_far_side_.resize(processes_.ids().size());
    for (const Edge* edge : read(met, Role::Process, level)) {
      checkpoint();
      has_far_side_[processes_.find(edge->from).value()] = true;
      datasets_.add(edge->to);
      cross(*edge, flow_ == Flow::Upstream);
    }
    for (const Edge* edge : near_side) {
      checkpoint();
      if (has_far_side_[processes_.find(edge->from).value()])
        cross(*edge, flow_ == Flow::Downstream);
    }
    return crossings_;
  }

 private:
  void cross(const Edge& edge, bool is_input) {
    crossings_.push_back(is_input ? Crossing{edge.to, edge.from, edge.guid}
                                  : Crossing{edge.from, edge.to, edge.guid});
  }

  std::pmr::vector<const Edge*> read(std::span<const VertexId> ids, Role role, Arena& level) {
    std::pmr::vector<const Edge*> edges(&level);
    const std::optional<graph::EdgeQuery> query = lineage_query(session_.types(), flow_, role);
    if (!query) return edges;
    std::pmr::vector<graph::EdgeQuery> queries(&level);
    queries.reserve(ids.size() * 2);
    for (const VertexId& id : ids) {
      checkpoint();
      for (const bool deleted : {false, true}) {
        queries.push_back({id, query->label, query->direction, deleted});
      }
    }
    for (const std::span<const Edge> slice :
         graph::Reader(session_.store(), level).edges(queries)) {
      checkpoint();
      for (const Edge& edge : slice) edges.push_back(&edge);
    }
    return edges;
  }

  catalog::Session& session_;
  Flow flow_;
  Arena& arena_;
  graph::VertexNumbers datasets_{arena_};
  std::size_t datasets_done_ = 0;
  graph::VertexNumbers processes_{arena_};
  // Of the processes that have been expanded.
  std::pmr::vector<bool> has_far_side_ = std::pmr::vector<bool>(&arena_);
  std::pmr::vector<Crossing> crossings_{&arena_};
};

// In a cycle the next step may be known from the other direction, and a later one not.
bool finds_more(Stepper& stepper, const std::pmr::unordered_set<Guid>& known) {
  while (!stepper.is_finished()) {
    for (const Crossing& crossing : stepper.step()) {
      checkpoint();
      if (!known.contains(crossing.guid)) return true;
    }
  }
  return false;
}

}  // namespace

Lineage read_lineage(catalog::Session& session, const Guid& guid, LineageDirection direction,
                     std::int32_t depth, Arena& arena) {
  const graph::Record& start = read_starts(session, {&guid, 1}, arena).front();
  std::vector<Stepper> steppers;
  steppers.reserve(2);
  if (direction != LineageDirection::Output) {
    steppers.emplace_back(session, start, Flow::Upstream, arena);
  }
  if (direction != LineageDirection::Input) {
    steppers.emplace_back(session, start, Flow::Downstream, arena);
  }

  graph::VertexNumbers ends(arena);
  std::pmr::unordered_set<Guid> known(&arena);
  auto& relations = arena.make<std::pmr::vector<Relation>>(&arena);
  for (Stepper& stepper : steppers) {
    for (auto left = depth > 0 ? depth : kUnlimited; left > 0 && !stepper.is_finished(); --left) {
      for (const Crossing& crossing : stepper.step()) {
        checkpoint();
        if (!known.insert(crossing.guid).second) continue;
        relations.push_back(
            {ends.add(crossing.from).first, ends.add(crossing.to).first, crossing.guid});
      }
    }
  }
  Lineage lineage{guid, direction, depth, graph::Reader(session.store(), arena).records(ends.ids()),
                  relations};
  for (Stepper& stepper : steppers) {
    lineage.has_more = lineage.has_more || finds_more(stepper, known);
  }
  return lineage;
}

}  // namespace metagraph::traversal
