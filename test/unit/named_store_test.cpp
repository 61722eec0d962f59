#include "metagraph/kcv/named_store.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "metagraph/kcv/memory_store.h"

namespace metagraph::kcv {
namespace {

using Model = std::map<std::string, std::map<std::string, std::string>>;
using Cells = std::vector<std::pair<std::string, std::string>>;

bool is_within(Bytes name, Bytes start, Bytes end) {
  return name >= start && (name < end || end == past_the_end());
}

Cells slice_of(Model& model, const SliceQuery& query) {
  Cells cells;
  for (const auto& cell : model[std::string(query.key)]) {
    if (is_within(cell.first, query.start, query.end) && cells.size() < query.limit) {
      cells.emplace_back(cell);
    }
  }
  return cells;
}

class NamedStoreTest : public testing::TestWithParam<unsigned> {
 protected:
  // Few enough to meet, with lengths around the cut, the stored size and the tables' limit.
  Bytes name() {
    constexpr std::size_t kKept = NamedStore::kKeptSize;
    constexpr std::array<std::size_t, 6> kSizes{0, kKept - 1, kKept, kKept + 15, 1030, 3000};
    constexpr std::array kBytes{'\0', 'a', '\xff'};
    std::string made(kSizes.at(below(kSizes.size())), kBytes.at(1 + below(2)));
    for (std::size_t more = below(3); more > 0; --more) made += kBytes.at(below(3));
    return arena.copy(made);
  }

  Bytes start() { return below(3) == 0 ? Bytes() : name(); }
  Bytes end() { return below(3) == 0 ? past_the_end() : name(); }
  std::uint32_t limit() { return below(4) == 0 ? kNoLimit : below(5); }
  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random() % count); }

  void mutate(NamedStore& store, Model& model) {
    const Bytes key = name();
    Mutation mutation;
    auto& cells = model[std::string(key)];
    for (std::size_t n = below(20); n > 0; --n) mutation.erased.push_back({key, name()});
    for (std::size_t n = below(20); n > 0; --n) mutation.put.push_back({{key, name()}, name()});
    for (const Address& at : mutation.erased) cells.erase(std::string(at.column));
    for (const auto& [at, value] : mutation.put) cells[std::string(at.column)] = value;
    store.mutate(mutation, [] {});
  }

  void compare_slice(NamedStore& store, Model& model) {
    const SliceQuery query{name(), start(), end(), limit()};
    const Slice slice = store.read({&query, 1}, arena)[0];
    Cells found;
    for (const Cell& cell : slice) found.emplace_back(cell.column, cell.value);
    ASSERT_EQ(found, slice_of(model, query));
  }

  void compare_keys(NamedStore& store, Model& model) {
    const KeyQuery query{start(), end(), below(2) == 0 ? "" : "b", past_the_end(), limit()};
    std::vector<Bytes> expected;
    for (const auto& [key, cells] : model) {
      if (is_within(key, query.start, query.end) && expected.size() < query.limit &&
          !slice_of(model, {key, query.column_start, query.column_end}).empty()) {
        expected.emplace_back(key);
      }
    }
    ASSERT_EQ(store.keys(query, arena), expected);
  }

  Arena arena;
  std::mt19937 random{GetParam()};
};

TEST_P(NamedStoreTest, NeighboursEachAgreeWithAModel) {
  MemoryStore tables;
  // The prefixes 7f, 80 01 and ff 01.
  const std::map<std::string, ChangeId> ids{{"a", 127}, {"b", 128}, {"c", 255}};
  for (const auto& [store, id] : ids) ASSERT_TRUE(NamedStore::create(tables, store, id));
  ASSERT_FALSE(NamedStore::create(tables, "a", 300));
  ASSERT_FALSE(NamedStore::find(tables, "d"));
  ASSERT_EQ(NamedStore::names(tables), (std::vector<std::string>{"a", "b", "c"}));

  std::map<std::string, Model> models;
  for (int step = 0; step < 400 && !HasFailure(); ++step) {
    const std::string chosen(1, static_cast<char>('a' + below(3)));
    NamedStore store = NamedStore::find(tables, chosen).value();
    mutate(store, models[chosen]);
    for (int n = 0; n < 5; ++n) compare_slice(store, models[chosen]);
    compare_keys(store, models[chosen]);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, NamedStoreTest, testing::Range(1U, 6U));

}  // namespace
}  // namespace metagraph::kcv
