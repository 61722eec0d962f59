// Random edits, and what the log can tell of them afterwards.

#include "metagraph/catalog/history.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "expect_error.h"
#include "memory_session.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/past.h"
#include "metagraph/catalog/verify.h"
#include "metagraph/graph/cells.h"

namespace metagraph::catalog {
namespace {

constexpr int kRounds = 150;

class RandomHistory : public testing::TestWithParam<unsigned> {
 protected:
  void SetUp() override {
    for (graph::Time now = 1; now <= kRounds; ++now) {
      for (int edits = 1 + pick(2); edits > 0; --edits) edit();
      graph::number_pending(session.store(), now, [](kcv::ChangeId) { return true; });
      states.push_back(dump(session.store()));
    }
    edit();  // It stays pending.
  }

  int pick(int count) { return static_cast<int>(random() % count); }

  std::string datasets() {
    std::string list;
    for (int left = pick(3); left > 0; --left) {
      list += cat(list.empty() ? "" : ",",
                  R"({"typeName": "DataSet", "uniqueAttributes": {"qualifiedName": "d)", pick(6),
                  "\"}}");
    }
    return cat('[', list, ']');
  }

  void edit() {
    const int kind = guids.empty() ? 0 : pick(10);
    if (kind >= 7) {
      const std::array guid{guids[guids.size() - 1 - pick(std::min<int>(12, std::ssize(guids)))]};
      (kind == 9 ? purge_entities : delete_entities)(session, guid, session.arena);
      return;
    }
    const std::string text =
        kind < 3
            ? cat(R"({"typeName": "DataSet", "attributes": {"qualifiedName": "d)", pick(6),
                  R"(", "name": "n)", pick(3), "\"}}")
            : cat(R"({"typeName": "Process", "attributes": {"name": "p", "qualifiedName": "p)",
                  pick(4), R"(", "inputs": )", datasets(), R"(, "outputs": )", datasets(), "}}");
    const Mutations done = session.upsert(text, {.when_missing = WhenMissing::CreateShell});
    for (const auto* records : {&done.created, &done.updated}) {
      for (const graph::Record& record : *records) {
        if (std::ranges::count(guids, record.guid) == 0) guids.push_back(record.guid);
      }
    }
  }

  // The records and edges of every entity there has been.
  std::map<std::string, std::string> dump(kcv::Store& store) {
    Arena arena;
    std::map<std::string, std::string> cells;
    for (const Guid& guid : guids) {
      const graph::VertexId& id = arena.make<graph::VertexId>(graph::VertexId{guid});
      const std::array queries{graph::record_query(id), graph::edge_query({id}, arena),
                               graph::edge_query({.vertex = id, .deleted = true}, arena)};
      for (const kcv::Slice slice : store.read(kcv::StoreId::Edges, queries, arena)) {
        for (const kcv::Cell& cell : slice) cells[cat(guid.bytes(), cell.column)] = cell.value;
      }
    }
    return cells;
  }

  void expect_past_from(graph::Time first) {
    for (graph::Time time = first; time <= kRounds; time += 3) {
      as_of(session, time, [&](Session& past) {
        ASSERT_TRUE(dump(past.store()) == states[time - 1]) << "at " << time;
      });
    }
  }

  void expect_no_fault() {
    verify(session, [](const Fault& fault) { ADD_FAILURE() << fault.message; });
  }

  std::mt19937 random{GetParam()};
  MemorySession session;
  std::vector<Guid> guids;
  std::vector<std::map<std::string, std::string>> states;
};

TEST_P(RandomHistory, ThePastIsAsItWas) {
  expect_past_from(1);
  expect_no_fault();
}

TEST_P(RandomHistory, RetentionKeepsTheRestWhole) {
  while (graph::drop_oldest(session.store(), graph::Time{kRounds / 2}) > 0) {
  }
  expect_past_from(kRounds / 2);
  expect_no_fault();
  EXPECT_ERROR(as_of(session, 2, [](Session&) {}), Code::HistoryDropped, "retention");
}

TEST_P(RandomHistory, EachDifferenceStartsWhereTheOneBeforeEnded) {
  std::map<Guid, std::string> attributes;
  std::set<std::pair<Guid, Guid>> edges;
  std::map<Guid, std::vector<kcv::ChangeId>> changes;
  read_changes(session, std::nullopt, INT64_MAX,
               [&](const Entry& entry, const Difference& changed) {
                 if (!entry.event.is_about_entity()) return;
                 const Guid& guid = entry.event.guid;
                 changes[guid].insert(changes[guid].begin(), entry.change_id);
                 if (changed.before.record) {
                   EXPECT_EQ(attributes.at(guid), changed.before.record->attributes);
                   attributes.erase(guid);
                 }
                 if (changed.after.record) attributes[guid] = changed.after.record->attributes;
                 for (const Attachment& lost : changed.before.edges)
                   EXPECT_TRUE(edges.erase({guid, lost.edge.guid}));
                 for (const Attachment& gained : changed.after.edges) {
                   EXPECT_TRUE(edges.emplace(guid, gained.edge.guid).second);
                 }
               });

  std::size_t records = 0;
  std::size_t active_edges = 0;
  for (const auto& [address, value] : dump(session.store())) {
    const graph::CellKind kind = graph::kind_of(Bytes(address).substr(Guid::kSize));
    records += kind == graph::CellKind::Record ? 1 : 0;
    active_edges += kind == graph::CellKind::ActiveEdge ? 1 : 0;
  }
  EXPECT_EQ(attributes.size(), records);
  EXPECT_EQ(edges.size(), active_edges);

  for (const Guid& guid : guids) {
    std::vector<kcv::ChangeId> own;
    EXPECT_TRUE(read_history(session, guid, INT64_MAX, [&](const Entry& entry, const Difference&) {
      own.push_back(entry.change_id);
    }));
    EXPECT_EQ(own, changes[guid]);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomHistory, testing::Range(1U, 6U));

}  // namespace
}  // namespace metagraph::catalog
