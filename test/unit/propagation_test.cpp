// Random tags, links and blocks on graphs with cycles, against plain reachability.

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "memory_session.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/marks.h"
#include "metagraph/catalog/relationships.h"
#include "metagraph/catalog/tag_cursor.h"
#include "metagraph/catalog/tag_routes.h"
#include "metagraph/catalog/tagging.h"
#include "metagraph/catalog/verify.h"

namespace metagraph::catalog {
namespace {

constexpr int kNodes = 12;
constexpr int kSteps = 150;
constexpr std::array<std::string_view, 2> kTags{"Any", "Picky"};
constexpr std::array<std::string_view, 4> kFlows{"NONE", "ONE_TO_TWO", "TWO_TO_ONE", "BOTH"};

constexpr std::string_view kTypes = R"({
  "entityDefs": [{"name": "node", "superTypes": ["Referenceable"]}, {"name": "odd", "superTypes": ["node"]}],
  "classificationDefs": [{"name": "Any"}, {"name": "Picky", "entityTypes": ["odd"]}],
  "relationshipDefs": [{"name": "pipe", "relationshipCategory": "ASSOCIATION", "propagateTags": "BOTH",
    "endDef1": {"type": "node", "name": "next", "cardinality": "SET"},
    "endDef2": {"type": "node", "name": "previous", "cardinality": "SET"}}]})";

using Tag = std::pair<std::string_view, int>;  // A name and its source, or -1 for all in a block.
using Held = std::set<std::pair<int, Tag>>;

struct Pipe {
  Guid guid;
  int flow = 0;
  std::set<Tag> blocks;
};

bool stops(const std::set<Tag>& blocks, const Tag& tag) {
  return blocks.contains(tag) || blocks.contains({tag.first, -1});
}

class RandomTags : public testing::TestWithParam<unsigned> {
 protected:
  RandomTags() {
    session.define(kTypes);
    for (int node = 0; node < kNodes; ++node) {
      guids.push_back(session
                          .upsert(cat(R"({"typeName": ")", node % 2 == 1 ? "odd" : "node",
                                      R"(", "attributes": {"qualifiedName": "n)", node, "\"}}"))
                          .created.at(0)
                          .guid);
    }
  }

  int pick(int count) { return static_cast<int>(random() % count); }
  int node_of(const Guid& guid) {
    return static_cast<int>(std::ranges::find(guids, guid) - guids.begin());
  }
  auto any_pipe() { return std::next(pipes.begin(), pick(static_cast<int>(pipes.size()))); }

  void change_tag() {
    const std::string_view name = kTags[pick(2)];
    const Tag tag{name, pick(kNodes) | (name == "Picky" ? 1 : 0)};
    const std::array guid{guids[tag.second]};
    if (own.contains(tag) && pick(3) > 0) {
      untag_entities(session, guid, name, {});
      own.erase(tag);
      return;
    }
    const TagInput input{.type_name = name, .propagate = own[tag] = pick(4) > 0};
    tag_entities(session, guid, {&input, 1}, Expecting::Anything, omissions);
  }

  void change_pipe() {
    const int from = pick(kNodes);
    const int to = pick(kNodes);
    const bool exists = pipes.contains({from, to});
    Pipe& pipe = pipes[{from, to}];
    pipe.flow = pick(3) == 0 ? pick(4) : 1;
    const std::string text =
        cat(R"({"typeName": "pipe", "propagateTags": ")", kFlows[pipe.flow], R"(", "guid": ")",
            exists ? pipe.guid.to_string() : "", R"(", "end1": ")", guids[from].to_string(),
            R"(", "end2": ")", guids[to].to_string(), "\"}");
    pipe.guid =
        (exists ? update_relationship : create_relationship)(
            session, formats::read_relationship(session.parse(text)), omissions, session.arena)
            .edge.guid;
  }

  void change_block() {
    const int node = pick(kNodes);
    Pipe* pipe = pick(3) > 0 ? &any_pipe()->second : nullptr;
    std::set<Tag>& blocks = pipe != nullptr ? pipe->blocks : node_blocks[node];
    const bool blocked = blocks.empty() || pick(3) == 0;
    const Tag tag =
        blocked ? Tag{kTags[pick(2)], pick(2) == 0 ? -1 : pick(kNodes)} : *blocks.begin();
    set_block(session, pipe != nullptr ? pipe->guid : guids[node], tag.first,
              tag.second < 0 ? std::nullopt : std::optional(guids[tag.second]), blocked);
    if (blocked) blocks.insert(tag);
    std::erase_if(blocks, [&](const Tag& each) {
      return !blocked && each.first == tag.first && (tag.second < 0 || each == tag);
    });
  }

  // A delete takes no copy, and then exactly those without a route are stranded.
  void delete_pipe() {
    const Held before = stored();
    const auto pipe = any_pipe();
    delete_relationship(session, pipe->second.guid, session.arena);
    pipes.erase(pipe);
    EXPECT_EQ(stored(), before);
    Held left = before;
    find_stranded(session, Stranded::Removed,
                  [&](const graph::Record& holder, const graph::Tagging& tagging) {
                    EXPECT_EQ(left.erase({node_of(holder.guid), tag_of(tagging)}), 1U);
                  });
    EXPECT_EQ(left, stored());
  }

  Tag tag_of(const graph::Tagging& tagging) {
    return {session.types().at(tagging.id.type).name(), node_of(tagging.source_guid)};
  }

  // The fewest edges from the tag's source to each node that it reaches.
  std::map<int, std::size_t> distances(const Tag& tag) {
    std::map<int, std::size_t> found{{tag.second, 0}};
    for (std::size_t distance = 0; own.at(tag) && distance < kNodes; ++distance) {
      for (const auto& [ends, pipe] : pipes) {
        for (const int way : {1, 2}) {
          const auto [from, to] = way == 1 ? ends : std::pair(ends.second, ends.first);
          if ((pipe.flow & way) != 0 && found.contains(from) && found[from] == distance &&
              !stops(pipe.blocks, tag) && !stops(node_blocks[from], tag)) {
            found.try_emplace(to, distance + 1);
          }
        }
      }
    }
    return found;
  }

  Held reachable() {
    Held held;
    for (const auto& [tag, propagates] : own) {
      for (const auto& [node, distance] : distances(tag)) {
        if (tag.first == "Any" || node % 2 == 1) held.emplace(node, tag);
      }
    }
    return held;
  }

  Held stored() {
    Held held;
    const auto note = [&](const graph::Record& holder, std::span<const HeldTag> tags) {
      for (const HeldTag& tag : tags)
        EXPECT_TRUE(held.emplace(node_of(holder.guid), tag_of(*tag.tagging)).second);
    };
    for (const std::string_view name : kTags) {
      for (TagCursor cursor(Restrictions{{Key::Tag, {}, {std::string(name)}}}); !cursor.done();) {
        Arena batch;
        cursor.next(session, kLargestBatch, batch, note);
      }
    }
    return held;
  }

  void step() {
    const int kind = pipes.empty() ? 0 : pick(10);
    if (kind < 3) return change_pipe();
    if (kind < 6) return change_tag();
    kind < 9 ? change_block() : delete_pipe();
  }

  std::mt19937 random{GetParam()};
  MemorySession session;
  Omissions omissions;
  std::vector<Guid> guids;
  std::map<Tag, bool> own;  // Whether each propagates.
  std::map<std::pair<int, int>, Pipe> pipes;
  std::map<int, std::set<Tag>> node_blocks;
};

TEST_P(RandomTags, AreWhereTheyCanReach) {
  for (int i = 0; i < kSteps; ++i) {
    step();
    ASSERT_EQ(stored(), reachable()) << "after step " << i;
  }
  EXPECT_GT(stored().size(), own.size());
  verify(session, [](const Fault& fault) { ADD_FAILURE() << fault.message; });
  for (int node = 0; node < kNodes; ++node) {
    for (const TagRoute& route : explain_tags(session, guids[node], nullptr, session.arena)) {
      EXPECT_EQ(route.entities.size(), distances(tag_of(route.tagging)).at(node) + 1);
    }
  }
}

TEST_P(RandomTags, LeaveNothingOnceAllIsPurged) {
  for (int i = 0; i < kSteps / 2; ++i) step();
  std::ranges::shuffle(guids, random);
  for (const Guid& guid : guids) {
    delete_entities(session, {&guid, 1}, session.arena);
    purge_entities(session, {&guid, 1}, session.arena);
    verify(session, [](const Fault& fault) { ADD_FAILURE() << fault.message; });
  }
  EXPECT_EQ(session.store().cell_count(kcv::StoreId::Index), session.types().all().size());
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomTags, testing::Range(1U, 9U));

}  // namespace
}  // namespace metagraph::catalog
