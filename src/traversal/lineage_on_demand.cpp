#include "metagraph/traversal/lineage_on_demand.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/graph/reader.h"
#include "metagraph/traversal/walk.h"

namespace metagraph::traversal {
namespace {

using graph::Edge;
using graph::VertexId;

// The relations that have got in, and how many each entity has.
class Picture {
 public:
  Picture(catalog::Session& session, const std::map<Guid, Constraints>& constraints, Arena& arena)
      : arena_(arena) {
    std::pmr::vector<Guid> guids(&arena);
    for (const auto& [guid, ignored] : constraints) guids.push_back(guid);
    const auto records = graph::Reader(session.store(), arena).records_by_guid(guids);
    for (std::size_t i = 0; i < guids.size(); ++i) {
      checkpoint();
      if (records[i]) constraints_[records[i]->id] = constraints.at(guids[i]);
    }
  }

  Constraints constraints_of(const VertexId& id) const {
    const auto found = constraints_.find(id);
    return found == constraints_.end() ? Constraints() : found->second;
  }

  struct Refusal {
    bool by_source = false;
    bool by_target = false;
  };

  // Adds the relation unless it is there, or one of its ends is full.
  Refusal offer(const VertexId& from, const VertexId& to, const Guid& guid) {
    const std::optional<Number> source = ends_.find(from);
    const std::optional<Number> target = ends_.find(to);
    if (source && target && pairs_.contains(pair_of(*source, *target))) return {};
    const Refusal refusal{
        source && refuses(shown_[*source].outputs, shown_[*source].constraints.output_limit),
        target && refuses(shown_[*target].inputs, shown_[*target].constraints.input_limit)};
    if (refusal.by_source || refusal.by_target) return refusal;
    const Relation relation{add_end(from), add_end(to), guid};
    ++shown_[relation.from].outputs.count;
    ++shown_[relation.to].inputs.count;
    pairs_.insert(pair_of(relation.from, relation.to));
    relations_.push_back(relation);
    return {};
  }

  std::span<const VertexId> ends() const { return ends_.ids(); }
  const std::pmr::vector<Shown>& shown() const { return shown_; }
  const std::pmr::vector<Relation>& relations() const { return relations_; }

 private:
  static std::uint64_t pair_of(Number from, Number to) { return std::uint64_t{from} << 32U | to; }

  static bool refuses(Tally& tally, std::int32_t limit) {
    if (tally.count == limit) tally.has_more = true;
    return tally.count == limit;
  }

  Number add_end(const VertexId& id) {
    const auto [number, is_new] = ends_.add(id);
    if (is_new) shown_.push_back({constraints_of(id)});
    return number;
  }

  Arena& arena_;
  std::pmr::unordered_map<VertexId, Constraints> constraints_{&arena_};
  graph::VertexNumbers ends_{arena_};
  std::pmr::vector<Shown> shown_{&arena_};
  std::pmr::unordered_set<std::uint64_t> pairs_{&arena_};
  std::pmr::vector<Relation> relations_{&arena_};
};

// Goes one way, a process at a time, along the relations that the picture takes.
class Explorer {
 public:
  Explorer(catalog::Session& session, const graph::Record& start, Flow flow, Picture& picture,
           Arena& arena)
      : session_(session), flow_(flow), picture_(picture), datasets_(arena), processes_(arena) {
    (session.types().at(start.type).is_dataset ? datasets_ : processes_).met.add(start.id);
  }

  bool is_finished() const { return datasets_.waiting().empty() && processes_.waiting().empty(); }

  void step() {
    expand(datasets_, Role::Dataset, processes_);
    expand(processes_, Role::Process, datasets_);
  }

 private:
  struct Queue {
    explicit Queue(Arena& arena) : met(arena) {}
    std::span<const VertexId> waiting() const { return met.ids().subspan(done); }

    graph::VertexNumbers met;
    std::size_t done = 0;
  };

  // One more than may be shown, which tells whether there are more.
  std::uint32_t edges_to_read(const VertexId& id) const {
    const Constraints own = picture_.constraints_of(id);
    const std::int32_t limit = flow_ == Flow::Downstream ? own.output_limit : own.input_limit;
    return limit < 0 ? kcv::kNoLimit : static_cast<std::uint32_t>(limit) + 1;
  }

  // Returns false if `near` is full and had to refuse one.
  bool follow(const VertexId& near, std::span<const Edge> edges, graph::Direction direction,
              Queue& next) {
    const bool down = flow_ == Flow::Downstream;
    for (const Edge& edge : edges) {
      checkpoint();
      const VertexId& far = edge.far(direction);
      const auto [by_source, by_target] =
          picture_.offer(down ? near : far, down ? far : near, edge.guid);
      if (down ? by_source : by_target) return false;
      if (!by_source && !by_target) next.met.add(far);
    }
    return true;
  }

  void expand(Queue& queue, Role role, Queue& next) {
    const std::span<const VertexId> frontier = queue.waiting();
    queue.done += frontier.size();
    const std::optional<graph::EdgeQuery> kind = lineage_query(session_.types(), flow_, role);
    if (!kind) return;
    Arena level;
    std::pmr::vector<graph::EdgeQuery> queries(&level);
    for (const VertexId& id : frontier) {
      checkpoint();
      queries.push_back({id, kind->label, kind->direction, false, {}, edges_to_read(id)});
    }
    // A vertex that is not full goes on to the rest of its active edges, then to its deleted ones.
    while (!queries.empty()) {
      const auto slices = graph::Reader(session_.store(), level).edges(queries);
      std::size_t kept = 0;
      for (std::size_t i = 0; i < slices.size(); ++i) {
        graph::EdgeQuery query = queries[i];
        if (!follow(query.vertex, slices[i], query.direction, next)) continue;
        if (slices[i].size() == query.limit) {
          query.limit = kcv::kNoLimit;
        } else if (!std::exchange(query.deleted, true)) {
          query.limit = edges_to_read(query.vertex);
        } else {
          continue;
        }
        queries[kept++] = query;
      }
      queries.resize(kept);
    }
  }

  catalog::Session& session_;
  Flow flow_;
  Picture& picture_;
  Queue datasets_;
  Queue processes_;
};

}  // namespace

LineageOnDemand read_lineage_on_demand(catalog::Session& session, const Guid& guid,
                                       const std::map<Guid, Constraints>& constraints,
                                       Arena& arena) {
  const graph::Record& start = read_starts(session, {&guid, 1}, arena).front();
  Picture picture(session, constraints, arena);
  const Constraints base = picture.constraints_of(start.id);
  std::vector<Explorer> explorers;
  explorers.reserve(2);
  if (base.direction != LineageDirection::Output) {
    explorers.emplace_back(session, start, Flow::Upstream, picture, arena);
  }
  if (base.direction != LineageDirection::Input) {
    explorers.emplace_back(session, start, Flow::Downstream, picture, arena);
  }
  const auto step = [&] {
    for (Explorer& explorer : explorers) explorer.step();
  };
  const auto is_finished = [&] { return std::ranges::all_of(explorers, &Explorer::is_finished); };
  for (auto left = base.depth > 0 ? base.depth : kUnlimited; left > 0 && !is_finished(); --left) {
    step();
  }

  // These are copies, because finding out whether there is more goes on with the picture.
  LineageOnDemand found{{guid, base.direction, base.depth,
                         graph::Reader(session.store(), arena).records(picture.ends()),
                         arena.make<std::pmr::vector<Relation>>(picture.relations(), &arena)},
                        arena.make<std::pmr::vector<Shown>>(picture.shown(), &arena)};
  while (!found.lineage.has_more && !is_finished()) {
    step();
    found.lineage.has_more = picture.relations().size() > found.lineage.relations.size();
  }
  return found;
}

}  // namespace metagraph::traversal
