// Walks over random cyclic graphs, each compared with a brute-force answer.
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "memory_session.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/formats/render.h"
#include "metagraph/traversal/lineage.h"
#include "metagraph/traversal/paths.h"
#include "metagraph/traversal/traverse.h"

namespace metagraph::traversal {
namespace {

using Trail = std::vector<int>;
using Pairs = std::set<std::pair<int, int>>;

// An edge, pointing the way data flows.
struct Flowing {
  int from;
  int to;
  bool enters_process;
  bool deleted = false;

  int process() const { return enters_process ? to : from; }
};

// Entities are known by number. The seed decides whether some are in both roles, and whether some
// are deleted as an import can leave them: with their edges still active.
class RandomGraph : public testing::TestWithParam<unsigned> {
 protected:
  static constexpr int kSize = 11;

  void SetUp() override {
    const bool mixed = GetParam() % 2 == 1;
    if (mixed) {
      session.define(R"({"entityDefs": [{"name": "Both", "superTypes": ["DataSet", "Process"]}]})");
    }
    for (int i = 0; i < kSize; ++i) {
      kinds.emplace_back(mixed && i >= 8 ? "Both" : i % 2 == 0 ? "DataSet" : "Process");
      const auto created =
          session.upsert(cat(R"({"entity": {"typeName": ")", kinds[i],
                             R"(", "attributes": {"name": "n", "qualifiedName": ")", i, R"("}}})"));
      guids.push_back(created.created.at(0).guid);
    }
    // The second round drops some of the first one's edges.
    for (int round = 0; round < 2; ++round) {
      for (Flowing& edge : edges) edge.deleted = true;
      for (int i = 0; i < kSize; ++i) {
        if (kinds[i] == "DataSet") continue;
        const std::vector<Guid> inputs = pick(i, true, round == 0 ? 8 : 3);
        catalog::link(session, cat(i), inputs, pick(i, false, round == 0 ? 8 : 3), session.arena);
      }
    }
    if (GetParam() % 3 == 0) mark_deleted(static_cast<int>(random() % kSize));
  }

  std::vector<Guid> pick(int process, bool inputs, unsigned one_in) {
    std::vector<Guid> picked;
    for (int i = 0; i < kSize; ++i) {
      if (kinds[i] == "Process" || random() % one_in != 0) continue;
      picked.push_back(guids[i]);
      edges.push_back({inputs ? i : process, inputs ? process : i, inputs});
    }
    return picked;
  }

  void mark_deleted(int entity) {
    graph::Record record = catalog::read_record(session, guids[entity], session.arena);
    record.deleted = true;
    session.store().mutate(
        kcv::StoreId::Edges,
        {.put = {{graph::record_address(record.id), graph::encode_record(record, session.arena)}}},
        1);
    gone = entity;
  }

  template <typename Entity>
  int number(const Entity& entity) const {
    return static_cast<int>(std::ranges::find(guids, entity.guid) - guids.begin());
  }

  graph::Record record(int entity) {
    return catalog::read_record(session, guids[entity], session.arena);
  }

  std::vector<Flowing> followed(Flow flow, bool include_deleted) const {
    std::vector<Flowing> result;
    for (Flowing edge : edges) {
      if (!include_deleted && (edge.deleted || edge.from == gone || edge.to == gone)) continue;
      if (flow == Flow::Upstream) edge = {edge.to, edge.from, !edge.enters_process};
      result.push_back(edge);
    }
    return result;
  }

  // Every simple path from `start`, with the fewest processes that it can be said to cross.
  static std::map<Trail, int> all_trails(int start, const std::vector<Flowing>& graph) {
    std::map<Trail, int> depths;
    std::vector<std::pair<Trail, std::set<int>>> open{{{start}, {}}};
    while (!open.empty()) {
      const auto [trail, processes] = std::move(open.back());
      open.pop_back();
      int& depth = depths.try_emplace(trail, kSize).first->second;
      depth = std::min(depth, static_cast<int>(processes.size()));
      for (const Flowing& edge : graph) {
        if (edge.from != trail.back() || std::ranges::count(trail, edge.to) > 0) continue;
        auto& longer = open.emplace_back(trail, processes);
        longer.first.push_back(edge.to);
        longer.second.insert(edge.process());
      }
    }
    return depths;
  }

  // By Atlas's rules, going down every branch as far as the depth allows.
  Pairs atlas_relations(int start, Flow flow, int depth) const {
    const std::vector<Flowing> graph = followed(flow, true);
    Pairs relations;
    const auto add = [&](const Flowing& edge) {
      relations.insert(flow == Flow::Upstream ? std::pair(edge.to, edge.from)
                                              : std::pair(edge.from, edge.to));
    };
    std::set<int> datasets;
    const bool from_process = kinds[start] == "Process";
    if (!from_process) datasets.insert(start);
    for (int step = 0; step < depth; ++step) {
      std::set<int> next;
      for (const Flowing& far : graph) {
        if (far.enters_process) continue;
        bool crossed = from_process && far.from == start;
        for (const Flowing& near : graph) {
          if (!near.enters_process || near.to != far.from || !datasets.contains(near.from))
            continue;
          add(near);
          crossed = true;
        }
        if (!crossed) continue;
        add(far);
        next.insert(far.to);
      }
      datasets.merge(next);
    }
    return relations;
  }

  std::mt19937 random{GetParam()};
  MemorySession session;
  std::vector<std::string> kinds;
  std::vector<Guid> guids;
  std::vector<Flowing> edges;
  int gone = -1;
  // Shared by a test's walks, so that each finds a different part of the graph known.
  Adjacency active;
  Adjacency with_deleted{Adjacency::DeletedEdges::Followed};
};

TEST_P(RandomGraph, WalksGiveTheLeastDepthsAndSayWhatIsCutOff) {
  for (int round = 0; round < 24; ++round) {
    const WalkOptions options{round % 2 == 0 ? Flow::Downstream : Flow::Upstream,
                              std::array{1, 2, kUnlimited}[round % 3]};
    const bool include_deleted = round % 8 < 2;
    const std::vector<Flowing> graph = followed(options.flow, include_deleted);
    std::map<int, int> depths;
    std::vector<Guid> starts;
    for (int i = 0; i <= round / 16; ++i) {
      const int start = static_cast<int>(random() % kSize);
      starts.push_back(guids[start]);
      for (const auto& [trail, depth] : all_trails(start, graph)) {
        if (depth > options.max_depth) continue;
        int& least = depths.try_emplace(trail.back(), depth).first->second;
        least = std::min(least, depth);
      }
    }
    std::set<int> cut;
    for (const Flowing& edge : graph) {
      if (depths.contains(edge.from) && !depths.contains(edge.to)) cut.insert(edge.from);
    }

    Arena arena;
    const Walk walk = walk_lineage(session, include_deleted ? with_deleted : active,
                                   read_starts(session, starts, arena), options, arena);
    std::map<int, int> found;
    for (const Reached& entity : walk.entities) {
      found[number(*entity.header)] = entity.depth;
      EXPECT_EQ(entity.has_more, cut.contains(number(*entity.header)));
    }
    EXPECT_EQ(found, depths);
    EXPECT_EQ(walk.entities.size(), depths.size());
    EXPECT_TRUE(std::ranges::is_sorted(walk.entities, {}, &Reached::depth));
  }
}

TEST_P(RandomGraph, PathsAreAllTheSimpleOnesShortestFirst) {
  for (int source = 0; source < kSize; source += 3) {
    const std::map<Trail, int> trails = all_trails(source, followed(Flow::Downstream, false));
    for (int target = 0; target < kSize; ++target) {
      std::map<Trail, int> expected = trails;
      std::erase_if(expected, [&](const auto& each) {
        return each.first.back() != target || source == target;
      });
      Arena arena;
      const Routes routes = read_routes(session, active, record(source), record(target), arena);
      const Paths all = find_paths(routes, kUnlimited, kUnlimited, arena);
      std::map<Trail, int> found;
      for (const Path& path : all.paths) {
        Trail trail;
        for (const Number entity : path.entities)
          trail.push_back(number(*routes.entities[entity].header));
        found[trail] = path.depth;
      }
      ASSERT_EQ(found, expected);
      EXPECT_EQ(all.paths.size(), expected.size());
      EXPECT_TRUE(std::ranges::is_sorted(all.paths, {}, &Path::depth));
      EXPECT_FALSE(all.has_more);

      const auto shallow =
          std::ranges::count_if(all.paths, [](const Path& path) { return path.depth <= 2; });
      const Paths some = find_paths(routes, 3, 2, arena);
      EXPECT_EQ(std::ssize(some.paths), std::min<std::ptrdiff_t>(shallow, 3));
      EXPECT_EQ(some.has_more, some.paths.size() < expected.size());
    }
  }
}

TEST_P(RandomGraph, RoutesHoldTheEdgesBetweenTheirEnds) {
  for (int target = 1; target < kSize; ++target) {
    std::vector<Flowing> graph = followed(Flow::Downstream, false);
    std::erase_if(graph, [&](const Flowing& edge) { return edge.to == 0 || edge.from == target; });
    std::set<int> after{0};
    std::set<int> before{target};
    Pairs expected;
    for (int round = 0; round <= kSize; ++round) {
      for (const Flowing& edge : graph) {
        if (after.contains(edge.from)) after.insert(edge.to);
        if (before.contains(edge.to)) before.insert(edge.from);
        if (after.contains(edge.from) && before.contains(edge.to))
          expected.emplace(edge.from, edge.to);
      }
    }
    const Routes routes = read_routes(session, active, record(0), record(target), session.arena);
    Pairs found;
    for (const Arc& arc : routes.arcs) {
      found.emplace(number(*routes.entities[arc.from].header),
                    number(*routes.entities[arc.to].header));
    }
    EXPECT_EQ(found, expected);
  }
}

TEST_P(RandomGraph, LineageFollowsAtlas) {
  const auto expected = [&](int start, LineageDirection direction, int depth) {
    Pairs relations;
    if (direction != LineageDirection::Output)
      relations = atlas_relations(start, Flow::Upstream, depth);
    if (direction != LineageDirection::Input)
      relations.merge(atlas_relations(start, Flow::Downstream, depth));
    return relations;
  };
  for (int round = 0; round < 3 * kSize; ++round) {
    const int start = round % kSize;
    const auto direction = static_cast<LineageDirection>(round % 3);
    const int depth = static_cast<int>(random() % 4) - 1;
    Arena arena;
    const Lineage lineage = read_lineage(session, guids[start], direction, depth, arena);
    Pairs found;
    std::set<Number> ends;
    for (const Relation& relation : lineage.relations) {
      found.emplace(number(lineage.entities[relation.from]), number(lineage.entities[relation.to]));
      ends.insert({relation.from, relation.to});
    }
    EXPECT_EQ(found, expected(start, direction, depth > 0 ? depth : kSize));
    EXPECT_EQ(ends.size(), lineage.entities.size());
    EXPECT_EQ(lineage.has_more,
              read_lineage(session, guids[start], direction, 0, arena).relations.size() >
                  lineage.relations.size());
  }
}

TEST_P(RandomGraph, TraverseCountsEdges) {
  const std::array<std::optional<graph::Direction>, 3> directions{
      graph::Direction::Out, graph::Direction::In, std::nullopt};
  for (int start = 0; start < kSize; ++start) {
    TraverseOptions options{
        .direction = directions[random() % 3], .max_depth = 2, .include_deleted = start % 4 == 0};
    if (start % 2 == 1) {
      options.relationship_types = {{session.types().find("dataset_process_inputs"),
                                     session.types().find("process_dataset_outputs")}};
    }
    Pairs steps;
    for (const Flowing& edge : edges) {
      if (edge.deleted && !options.include_deleted) continue;
      const int dataset = edge.from + edge.to - edge.process();
      if (options.direction != graph::Direction::In) steps.emplace(edge.process(), dataset);
      if (options.direction != graph::Direction::Out) steps.emplace(dataset, edge.process());
    }
    std::erase_if(
        steps, [&](const auto& step) { return step.second == gone && !options.include_deleted; });
    std::map<int, int> depths{{start, 0}};
    std::set<int> cut;
    for (int depth = 0; depth <= 2; ++depth) {
      for (const auto& [near, far] : steps) {
        if (!depths.contains(near) || depths[near] != depth || depths.contains(far)) continue;
        if (depth == 2) cut.insert(near);
        if (depth < 2) depths[far] = depth + 1;
      }
    }
    std::map<int, int> found{{start, 0}};
    for (const Visited& entity : traverse(session, guids[start], options, session.arena)) {
      const int reached = number(*entity.record);
      EXPECT_TRUE(found.emplace(reached, entity.depth).second);
      EXPECT_EQ(found.at(number(*entity.parent)), entity.depth - 1);
      EXPECT_TRUE(steps.contains({number(*entity.parent), reached}));
      EXPECT_EQ(entity.has_more, cut.contains(reached));
    }
    EXPECT_EQ(found, depths);
  }
}

TEST_P(RandomGraph, TheTreeHasALineForEachEdge) {
  const std::vector<Flowing> graph = followed(Flow::Downstream, false);
  Pairs expected;
  for (const auto& [trail, depth] : all_trails(0, graph)) {
    for (const Flowing& edge : graph) {
      if (edge.from == trail.back()) expected.emplace(edge.from, edge.to);
    }
  }
  const std::string_view tree =
      formats::render(session, active, record(0), {.flow = Flow::Downstream}, session.arena);
  EXPECT_EQ(std::ranges::count(tree, '\n'), std::ssize(expected)) << tree;
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomGraph, testing::Range(0U, 18U));

}  // namespace
}  // namespace metagraph::traversal
