#include <gtest/gtest.h>

#include <random>

#include "expect_error.h"
#include "metagraph/graph/reader.h"
#include "metagraph/graph/values.h"
#include "metagraph/graph/workspace.h"
#include "metagraph/kcv/memory_store.h"

namespace metagraph::graph {
namespace {

using kcv::StoreId;

constexpr Symbol kType{7};
constexpr Symbol kLabel{300};

class Graph : public testing::Test {
 protected:
  // Plans with `change` and writes the result.
  template <typename Change>
  void commit(Change change) {
    Workspace graph(store, arena, GuidMaker(++last_change, 0));
    change(graph);
    WriteSet writes(arena);
    LoggedChange logged{{last_change, "tester"}};
    for (const Touch& touch : graph.collect(writes)) {
      logged.events.push_back({touch.relinked ? Action::Linked : Action::Updated, touch.vertex});
    }
    wrote = !writes.empty();
    ASSERT_TRUE(writes.claim(store, last_change));
    if (wrote) writes.write(store, last_change, logged);
  }

  static Edge connect(Workspace& graph, const VertexId& from, const VertexId& to) {
    return graph.add_edge({from, to, kLabel, {}, graph.new_edge_guid(from, to), kType});
  }

  // Two vertices and an edge.
  Edge pair() {
    Edge edge;
    commit([&](Workspace& graph) {
      const VertexId from = graph.create({.type = kType}, std::nullopt).id;
      edge = connect(graph, from, graph.create({.type = kType}, std::nullopt).id);
    });
    return edge;
  }

  std::size_t count_edges(const EdgeQuery& query) {
    return Reader(store, arena).edges({&query, 1})[0].size();
  }

  kcv::MemoryStore store;
  Arena arena;
  kcv::ChangeId last_change = 0;
  bool wrote = false;
};

TEST(Guids, AreRisingVersionSevenUuids) {
  GuidMaker maker(0x018f'0000'0001, ~0ULL);
  const Guid first = maker.next();
  EXPECT_EQ(first.to_string().substr(0, 15), "018f0000-0001-7");
  EXPECT_NE(std::string_view("89ab").find(first.to_string()[19]), std::string_view::npos);
  EXPECT_LT(first, maker.next());
  EXPECT_EQ(home_of(edge_guid_at({first}, 5).value()).first_guid, first);
  EXPECT_FALSE(edge_guid_at({first}, 1U << 24U));
}

TEST(Cells, RoundTripAndSurviveDamage) {
  Arena arena;
  GuidMaker guids(1, 2);
  const Record record{{guids.next()}, guids.next(), kType,    true,    true, -3,
                      {5, "a"},       {6, "b"},     "fields", "extras"};
  const Edge edge{{guids.next()},
                  {guids.next()},
                  kLabel,
                  "key",
                  guids.next(),
                  kType,
                  true,
                  Propagation::Both,
                  1,
                  2,
                  3,
                  {5, "a"},
                  {6, "b"},
                  "fields",
                  "extras"};
  const Bytes column = edge_address(edge, Direction::In, arena).column;
  EXPECT_EQ(decode_record(record.id, encode_record(record, arena)), record);
  EXPECT_EQ(decode_edge(edge.to, {column, encode_edge(edge, arena)}), edge);

  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string bytes(round % 2 == 0 ? encode_record(record, arena) : encode_edge(edge, arena));
    bytes[random() % bytes.size()] = static_cast<char>(random());
    bytes.resize(random() % (bytes.size() + 1));
    try {
      round % 2 == 0 ? void(decode_record(record.id, bytes))
                     : void(decode_edge(edge.to, {column, bytes}));
    } catch (const Error& error) {
      ASSERT_EQ(error.code(), Code::DamagedData);
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

TEST(Cells, LongUniqueValuesGetShortDistinctKeys) {
  Arena arena;
  const std::string start(100000, 'x');
  EXPECT_LT(unique_key(kType, start + "a", arena).size(), 256U);
  EXPECT_NE(unique_key(kType, start + "a", arena), unique_key(kType, start + "b", arena));
}

TEST(Fields, StayInOrder) {
  const std::string fields = with_field(with_field({}, kLabel, "late"), kType, "early");
  FieldCursor cursor(fields);
  EXPECT_EQ(cursor.seek(Symbol{1}), "");
  EXPECT_EQ(cursor.seek(kType), "early");
  EXPECT_EQ(cursor.seek(kLabel), "late");
  EXPECT_EQ(with_field(fields, kType, {}), with_field({}, kLabel, "late"));
}

TEST_F(Graph, AnEdgeMadeWithAnEndNeedsNoIndexCell) {
  const Edge edge = pair();
  EXPECT_EQ(store.cell_count(StoreId::Edges), 4U);
  EXPECT_EQ(store.cell_count(StoreId::Index), 0U);
  Edge later;
  commit([&](Workspace& graph) { later = connect(graph, edge.to, edge.from); });
  EXPECT_EQ(store.cell_count(StoreId::Index), 1U);

  Workspace graph(store, arena);
  EXPECT_EQ(*graph.relationship(edge.guid), edge);
  EXPECT_EQ(*graph.relationship(later.guid), later);
  EXPECT_EQ(graph.relationship(edge.from.first_guid), nullptr);
}

TEST_F(Graph, AChangeThatIsUndoneWritesNothing) {
  const Edge edge = pair();
  commit([&](Workspace& graph) {
    const Record before = graph.record(edge.from);
    Record changed = before;
    changed.version = 9;
    graph.update(changed);
    graph.update(before);
    graph.remove_edge(*graph.edges({edge.from}).at(0));
    graph.add_edge(edge);
  });
  EXPECT_FALSE(wrote);
}

TEST_F(Graph, TheLogHoldsWhatWasOverwritten) {
  const Edge edge = pair();
  commit([&](Workspace& graph) {
    Edge deleted = edge;
    deleted.deleted = true;
    graph.update_edge(*graph.edges({edge.to, kLabel, Direction::In}).at(0), deleted);
  });
  EXPECT_EQ(count_edges({edge.from}), 0U);
  EXPECT_EQ(count_edges({.vertex = edge.to, .deleted = true}), 1U);

  const LoggedChange change = read_change(store, 2, ChangeParts::All, arena);
  EXPECT_EQ(change.byline, (Byline{2, "tester"}));
  EXPECT_EQ(change.events,
            (std::vector<Event>{{Action::Linked, edge.to}, {Action::Linked, edge.from}}));
  ASSERT_EQ(change.before.size(), 2U);
  EXPECT_EQ(change.before[0].cell.change, 1);
  EXPECT_EQ(decode_edge(edge.from, change.before[0].cell), edge);
  EXPECT_ERROR(read_change(store, 3, ChangeParts::Events, arena), Code::DamagedData,
               "not in the log");
}

TEST_F(Graph, AVertexKeepsItsEdgesUnderANewGuid) {
  const Edge edge = pair();
  const Guid imported = Guid::parse("089c1ad4-9dde-4f9e-80c8-12a3046be337").value();
  commit([&](Workspace& graph) {
    ASSERT_EQ(graph.find(imported), nullptr);
    Record record = graph.record(edge.from);
    record.guid = imported;
    graph.update(record);
  });
  const auto found =
      Reader(store, arena).records_by_guid(std::array{imported, edge.from.first_guid});
  EXPECT_EQ(found[0].value().id, edge.from);
  EXPECT_FALSE(found[1]);
  EXPECT_EQ(count_edges({edge.from}), 1U);

  commit([&](Workspace& graph) {
    graph.remove_edge(*graph.edges({edge.from}).at(0));
    graph.remove(edge.from);
  });
  EXPECT_EQ(Workspace(store, arena).find(imported), nullptr);
}

TEST_F(Graph, ALostClaimLeavesNothing) {
  const Edge edge = pair();
  Workspace late(store, arena, GuidMaker(99, 0));
  connect(late, edge.to, edge.from);
  late.hold("name", {kType, edge.to});
  commit([&](Workspace& graph) { graph.hold("name", {kType, edge.from}); });

  WriteSet writes(arena);
  late.collect(writes);
  EXPECT_FALSE(writes.claim(store, 99));
  EXPECT_EQ(store.cell_count(StoreId::Edges), 4U);
}

}  // namespace
}  // namespace metagraph::graph
