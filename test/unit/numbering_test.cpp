#include "metagraph/graph/numbering.h"

#include <gtest/gtest.h>

#include "metagraph/kcv/memory_store.h"

namespace metagraph::graph {
namespace {

using Places = std::vector<std::pair<kcv::ChangeId, Position>>;

class Numbering : public testing::Test {
 protected:
  void log(kcv::ChangeId id, std::size_t events = 1) {
    log_change(store, id, {.events = std::vector<Event>(events)});
  }

  std::int64_t number(Time now, kcv::ChangeId uncommitted = 0) {
    return number_pending(store, now, [&](kcv::ChangeId id) { return id != uncommitted; });
  }

  Places numbered(Position after) {
    Places places;
    scan_numbered(store, after, [&](const Summary& change, const Mark& end) {
      places.emplace_back(change.id, end.position);
      return true;
    });
    return places;
  }

  kcv::MemoryStore store;
};

TEST_F(Numbering, ALateCommitComesLaterAndLeavesNoGap) {
  log(2, 3);
  log(5);
  log(9, 2);
  EXPECT_EQ(number(100, 5), 2);
  EXPECT_TRUE(read_standings(store, std::array<kcv::ChangeId, 1>{5})[0].pending);
  EXPECT_EQ(number(200), 1);
  EXPECT_EQ(number(300), 0);
  EXPECT_EQ(numbered(0), (Places{{2, 3}, {9, 5}, {5, 6}}));
  EXPECT_EQ(numbered(4), (Places{{9, 5}, {5, 6}}));
  EXPECT_EQ(read_bounds(store).last, (Mark{6, 200}));
}

TEST_F(Numbering, BatchesStayInOrderWhenTheClockGoesBack) {
  log(1);
  number(100);
  log(2);
  number(50);
  EXPECT_EQ(read_bounds(store).last, (Mark{2, 101}));
}

TEST_F(Numbering, ATimeLeadsToTheEndOfABatchOfManyPages) {
  kcv::ChangeId id = 0;
  for (const Time now : {100, 200, 300}) {
    for (int i = 0; i < 500; ++i) log(++id);
    number(now);
  }
  const Bounds bounds = read_bounds(store);
  EXPECT_EQ(last_position_before(store, bounds, 100), 0);
  EXPECT_EQ(last_position_before(store, bounds, 101), 500);
  EXPECT_EQ(last_position_before(store, bounds, 300), 1000);
  EXPECT_EQ(last_position_before(store, bounds, 301), 1500);
}

TEST_F(Numbering, RetentionLeavesOnlyTheBounds) {
  for (kcv::ChangeId id = 1; id <= 300; ++id) log(id);
  number(100);
  log(301);
  number(200);
  while (has_numbered_before(store, 200)) ASSERT_GT(drop_oldest(store, 200), 0);
  EXPECT_EQ(read_bounds(store).dropped, (Mark{300, 100}));
  EXPECT_EQ(numbered(300), (Places{{301, 301}}));
  EXPECT_EQ(drop_oldest(store, 201), 1);
  EXPECT_EQ(store.cell_count(kcv::StoreId::Log), 2U);
}

}  // namespace
}  // namespace metagraph::graph
