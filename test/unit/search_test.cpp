#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "metagraph/base/text.h"
#include "metagraph/base/words.h"
#include "metagraph/graph/values.h"
#include "metagraph/kcv/memory_store.h"
#include "metagraph/kcv/scan.h"
#include "metagraph/search/comparison.h"
#include "metagraph/search/phrase.h"
#include "metagraph/search/time_ranges.h"
#include "metagraph/search/typo.h"
#include "metagraph/types/scalars.h"

namespace metagraph::search {
namespace {

using testing::ElementsAre;

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  FoldedText().assign(text).for_each_word([&](std::string_view word) { words.emplace_back(word); });
  return words;
}

std::string stored(types::Kind kind, std::string_view text) {
  std::string value;
  EXPECT_TRUE(types::put_scalar(value, {kind}, json::Value::string(text))) << text;
  return value;
}

TEST(Words, SplitAtSignsAndCapitals) {
  EXPECT_THAT(words_in("sales.order_2@prod"), ElementsAre("sales", "order", "2", "prod"));
  EXPECT_THAT(words_in("myHTTPServer2Go"),
              ElementsAre("myhttpserver2go", "my", "http", "server", "2", "go"));
  EXPECT_THAT(words_in("fy24 2024q1 s3 10x"),
              ElementsAre("fy24", "fy", "24", "2024q1", "2024", "q1", "s3", "10x"));
  EXPECT_THAT(words_in("ΟΔΟΣ οδος Maße"), ElementsAre("οδοσ", "οδοσ", "masse"));
  EXPECT_THAT(words_in(" -- "), ElementsAre());
}

TEST(Words, UnspacedScriptsGoInPairs) {
  EXPECT_THAT(words_in("顧客名ID・表"), ElementsAre("顧客", "客名", "名", "id", "表"));
}

TEST(Words, LongOnesEndAtAWholeCharacter) {
  std::string text = "a";
  for (int i = 0; i < 100; ++i) text += "ж";
  EXPECT_THAT(words_in(text), ElementsAre(text.substr(0, kLongestWord - 1)));
}

// Search relies on this to pass over rows without reading their records.
TEST(Phrase, NoTextBeatsTheBoundFromItsWords) {
  std::mt19937 random(1);
  const auto some_text = [&](std::string_view letters, unsigned most) {
    std::string text(1 + random() % most, ' ');
    for (char& c : text) c = letters[random() % letters.size()];
    return text;
  };
  int matches = 0;
  for (int i = 0; i < 20000; ++i) {
    const std::string query = some_text("aabbA1_*?", 5);
    const std::string text = some_text("aabbAB1_", 9);
    const Phrase phrase(query, {.wildcards = true, .open_end = i % 2 == 0});
    if (phrase.empty()) continue;
    FoldedText folded;
    const catalog::WeightedText name{text, 5, true};
    std::vector<catalog::Word> words;
    folded.assign(text).for_each_word([&](std::string_view word) {
      words.push_back({catalog::grade_of(name, word.size(), folded.letters().size()), word});
    });
    const double score = phrase.score_in(name, folded);
    ASSERT_LE(score, phrase.best_score(words)) << query << " in " << text;
    if (phrase.is_one_word()) {
      ASSERT_EQ(score, phrase.best_score(words)) << query << " in " << text;
    }
    matches += score > 0 ? 1 : 0;
  }
  EXPECT_GT(matches, 2000);
}

TEST(Typo, IsOneEditOfNeighbouringWords) {
  const auto is_near = [](std::string_view word, std::string_view name) {
    FoldedText folded;
    folded.assign(word);
    return Typo::of(folded, folded.run_at(0)).value().nearest_size(FoldedText().assign(name)) > 0;
  };
  for (const char* word : {"rder", "orde", "oorder", "orderz", "odrer", "oxder", "orderxline"}) {
    EXPECT_TRUE(is_near(word, "big_order_line")) << word;
  }
  for (const char* word : {"der", "odrre", "ordxx", "bigline"}) {
    EXPECT_FALSE(is_near(word, "big_order_line")) << word;
  }
}

TEST(ValueOrder, NumbersOfAllKindsAndUtf16) {
  using types::Kind;
  const std::vector<std::vector<std::string>> rising{
      {stored(Kind::BigDecimal, "-10.5"), stored(Kind::Double, "-10.5")},
      {stored(Kind::Int, "-10"), stored(Kind::BigDecimal, "-10.00")},
      {stored(Kind::BigDecimal, "0.0"), stored(Kind::Long, "0")},
      {stored(Kind::BigDecimal, "0.50"), stored(Kind::BigDecimal, "0.5")},
      {stored(Kind::Long, "9007199254740992")},
      {stored(Kind::BigInteger, "1e30")},
      {stored(Kind::Double, "NaN")},
      {stored(Kind::String, "Z")},
      {stored(Kind::String, "\U0001F600")},
      {stored(Kind::String, "\uFF21")}};
  for (std::size_t i = 0; i < rising.size(); ++i) {
    for (std::size_t j = 0; j < rising.size(); ++j) {
      EXPECT_TRUE(compare_values(rising[i].front(), rising[j].back()) == (i <=> j))
          << i << ' ' << j;
    }
  }
}

TEST(TimeRanges, FollowTheCalendar) {
  const auto time = [](std::string_view text) {
    return graph::StoredValue(stored(types::Kind::Date, text)).integer();
  };
  const std::int64_t now = time("2024-02-29T23:59:59Z");
  for (const auto& [name, first, end] :
       std::vector<std::array<const char*, 3>>{{"TODAY", "2024-02-29", "2024-03-01"},
                                               {"YESTERDAY", "2024-02-28", "2024-02-29"},
                                               {"LAST_7_DAYS", "2024-02-23", "2024-03-01"},
                                               {"LAST_30_DAYS", "2024-01-31", "2024-03-01"},
                                               {"THIS_MONTH", "2024-02-01", "2024-03-01"},
                                               {"LAST_MONTH", "2024-01-01", "2024-02-01"},
                                               {"LAST_3_MONTHS", "2023-11-01", "2024-02-01"},
                                               {"LAST_6_MONTHS", "2023-08-01", "2024-02-01"},
                                               {"LAST_12_MONTHS", "2023-02-01", "2024-02-01"},
                                               {"THIS_QUARTER", "2024-01-01", "2024-04-01"},
                                               {"LAST_QUARTER", "2023-10-01", "2024-01-01"},
                                               {"THIS_YEAR", "2024-01-01", "2025-01-01"},
                                               {"LAST_YEAR", "2023-01-01", "2024-01-01"}}) {
    EXPECT_EQ(named_range(name, now), (TimeRange{time(first), time(end) - 1})) << name;
  }
  EXPECT_FALSE(named_range("TOMORROW", now));
}

TEST(ScanSlices, VisitsEachCellOnce) {
  kcv::MemoryStore store;
  Arena arena;
  kcv::Mutation mutation;
  std::vector<kcv::SliceQuery> queries;
  for (int key = 0; key < 60; ++key) {
    queries.push_back({arena.copy(cat(key)), {}, kcv::past_the_end()});
    for (int i = 0; i < key * key; ++i) {
      mutation.added.push_back({{queries.back().key, arena.copy(cat(key, ' ', i))}, "v"});
    }
  }
  store.mutate(kcv::StoreId::Edges, mutation, 1);
  std::set<std::string> columns;
  EXPECT_TRUE(kcv::scan_slices(store, kcv::StoreId::Edges, queries, [&](kcv::Slice cells) {
    return std::ranges::all_of(
        cells, [&](const kcv::Cell& cell) { return columns.emplace(cell.column).second; });
  }));
  EXPECT_EQ(columns.size(), mutation.added.size());
}

}  // namespace
}  // namespace metagraph::search
