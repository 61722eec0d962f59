#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "expect_error.h"
#include "metagraph/base/text.h"
#include "metagraph/kcv/memory_store.h"
#include "metagraph/kcv/read_set.h"
#include "metagraph/kcv/scan.h"
#include "metagraph/kcv/shards.h"

namespace metagraph::kcv {
namespace {

// What a store must do, written as plainly as possible.
using Name = std::vector<unsigned char>;
using Model = std::map<Name, std::map<Name, std::pair<std::string, ChangeId>>>;
using Found = std::vector<std::tuple<Name, std::string, ChangeId>>;

Name name(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

Found slice_of(Model& model, const SliceQuery& query) {
  Found found;
  for (const auto& [column, content] : model[name(query.key)]) {
    if (column >= name(query.start) && column < name(query.end) && found.size() < query.limit) {
      found.emplace_back(column, content.first, content.second);
    }
  }
  return found;
}

template <typename Implementation>
class StoreContract : public testing::Test {
 protected:
  std::uint32_t below(std::uint32_t bound) { return random() % bound; }

  // Short and from few bytes, so that collisions, prefixes and high bits are common.
  Bytes bytes() {
    std::string made;
    for (std::uint32_t left = below(3); left > 0; --left)
      made += Bytes("\0a\x7f\x80\xff", 5)[below(5)];
    return arena.copy(made);
  }
  Bytes end() { return below(3) == 0 ? past_the_end() : bytes(); }
  std::uint32_t limit() { return below(2) == 0 ? kNoLimit : below(4); }

  void mutate(StoreId id, Model& model, ChangeId change) {
    Mutation mutation;
    for (std::uint32_t left = below(12); left > 0; --left)
      mutation.erased.push_back({bytes(), bytes()});
    for (std::uint32_t left = below(6); left > 0; --left)
      mutation.put.push_back({{bytes(), bytes()}, bytes()});
    store.mutate(id, mutation, change);
    for (const Address& at : mutation.erased) model[name(at.key)].erase(name(at.column));
    for (const auto& [at, value] : mutation.put)
      model[name(at.key)][name(at.column)] = {std::string(value), change};
  }

  void claim(StoreId id, Model& model, ChangeId change) {
    const std::vector<Entry> entries{{{bytes(), bytes()}, "one"}, {{bytes(), bytes()}, "two"}};
    if (entries[0].at == entries[1].at) return;
    const bool free = std::ranges::none_of(entries, [&](const Entry& entry) {
      return model[name(entry.at.key)].contains(name(entry.at.column));
    });
    ASSERT_EQ(store.claim(id, entries, change), free);
    if (!free) return;
    for (const auto& [at, value] : entries)
      model[name(at.key)][name(at.column)] = {std::string(value), change};
  }

  void check_slices(StoreId id, Model& model) {
    std::vector<SliceQuery> queries(below(5));
    for (SliceQuery& query : queries) query = {bytes(), bytes(), end(), limit()};
    const std::vector<Slice> slices = store.read(id, queries, arena);
    ASSERT_EQ(slices.size(), queries.size());
    for (std::size_t i = 0; i < queries.size(); ++i) {
      Found found;
      for (const Cell& cell : slices[i])
        found.emplace_back(name(cell.column), cell.value, cell.change);
      ASSERT_EQ(found, slice_of(model, queries[i]));
    }
  }

  void check_keys(StoreId id, Model& model) {
    const KeyQuery query{bytes(), end(), bytes(), end(), limit()};
    std::vector<Name> expected;
    for (const auto& [key, cells] : model) {
      const std::string text(key.begin(), key.end());
      if (key >= name(query.start) && key < name(query.end) && expected.size() < query.limit &&
          !slice_of(model, {text, query.column_start, query.column_end}).empty()) {
        expected.push_back(key);
      }
    }
    std::vector<Name> found;
    for (const Bytes key : store.keys(id, query, arena)) found.push_back(name(key));
    ASSERT_EQ(found, expected);
  }

  Implementation store;
  Arena arena;
  std::mt19937 random{20240301};
};

// The tables are held to the same model through SQL, in test/e2e/test_store.py.
using Implementations = testing::Types<MemoryStore>;
TYPED_TEST_SUITE(StoreContract, Implementations);

TYPED_TEST(StoreContract, AgreesWithTheModelOnRandomOperations) {
  std::map<StoreId, Model> models;
  for (ChangeId change = 1; change <= 3000 && !this->HasFatalFailure(); ++change) {
    SCOPED_TRACE(change);
    const StoreId id = kCatalogStores[this->below(kCatalogStores.size())];
    this->mutate(id, models[id], change);
    this->claim(id, models[id], change);
    this->check_slices(id, models[id]);
    this->check_keys(id, models[id]);
  }
}

TYPED_TEST(StoreContract, TakesNamesUpToTheLimit) {
  const std::string longest(kMaxNameSize, '\xff');
  this->store.mutate(StoreId::Edges, {.put = {{{longest, longest}, "v"}}}, 1);
  const SliceQuery query{longest, {}, past_the_end()};
  EXPECT_EQ(this->store.read(StoreId::Edges, {&query, 1}, this->arena)[0].size(), 1U);
  EXPECT_ERROR(this->store.mutate(StoreId::Edges, {.put = {{{"k", longest + 'x'}, "v"}}}, 2),
               Code::LimitExceeded, "1025 bytes");
}

TEST(ReadSet, NoticesACellThatAppearsOrIsWrittenAgain) {
  MemoryStore store;
  Arena arena;
  const SliceQuery query{"key", "a", "c"};
  for (const ChangeId change : {1, 2}) {
    ReadSet reads(store, arena);
    reads.read(StoreId::Index, {&query, 1});
    store.mutate(StoreId::Index, {.put = {{{"key", "c"}, "outside"}}}, change);
    EXPECT_TRUE(reads.still_holds());
    store.mutate(StoreId::Index, {.put = {{{"key", "b"}, "inside"}}}, change);
    EXPECT_FALSE(reads.still_holds());
  }
}

TEST(Shards, SpreadKeysEvenlyAndMoveThemOnlyToANewShard) {
  constexpr int kKeys = 16000;
  std::array<int, 16> sizes{};
  for (int i = 0; i < kKeys; ++i) {
    const std::string key = std::to_string(i);
    for (int count = 1; count < 16; ++count) {
      const int after = shard_of(key, count + 1);
      ASSERT_TRUE(after == shard_of(key, count) || after == count);
    }
    ++sizes.at(shard_of(key, 16));
  }
  for (const int size : sizes) EXPECT_NEAR(size, 1000, 120);
}

TEST(Shards, AMovingMapSplitsOnlyTheKeyAtItsCursor) {
  const ShardMap map{1, kMaxShards, {StoreId::Edges, "hub", "m"}};
  const auto moved = [](Bytes key) { return shard_of(key, kMaxShards); };
  ASSERT_NE(moved("hub"), 0);
  EXPECT_EQ(map.shard_of(StoreId::Edges, {"a", "z"}), moved("a"));
  EXPECT_EQ(map.shard_of(StoreId::Edges, {"hub", "l"}), moved("hub"));
  EXPECT_EQ(map.shard_of(StoreId::Edges, {"hub", "m"}), 0);
  EXPECT_EQ(map.shard_of(StoreId::Index, {"a", "a"}), 0);
  EXPECT_EQ(map.split_column(StoreId::Edges, {"hub", "a", "z"}), "m");
  EXPECT_FALSE(map.split_column(StoreId::Edges, {"hub", "a", "m"}));
  EXPECT_FALSE(map.split_column(StoreId::Edges, {"hub", "m", "z"}));
  EXPECT_FALSE(map.split_column(StoreId::Index, {"hub", "a", "z"}));
}

TEST(Scan, VisitsEachCellOfManyKeysAndOfAHubOnce) {
  MemoryStore store;
  std::multiset<std::string> unseen;
  for (int i = 0; i < 600; ++i) {
    const std::string name = std::to_string(i);
    store.mutate(StoreId::Edges, {.added = {{{"hub", name}}, {{name, ""}}}}, 1);
    unseen.insert({"hub/" + name, name + '/'});
  }
  scan_store(store, StoreId::Edges, [&](std::span<const Entry> entries) {
    for (const auto& [at, value] : entries)
      EXPECT_EQ(unseen.erase(cat(at.key, '/', at.column)), 1U);
  });
  EXPECT_TRUE(unseen.empty());
}

TEST(Shards, AreFixedByTheFormat) {
  std::vector<int> shards;
  for (const Bytes key : {"", "a", "orders", "0123456789abcdef"})
    shards.push_back(shard_of(key, kMaxShards));
  EXPECT_EQ(shards, (std::vector{232, 202, 156, 43}));
}

}  // namespace
}  // namespace metagraph::kcv
