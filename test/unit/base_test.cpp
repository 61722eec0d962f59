#include <gtest/gtest.h>

#include <array>
#include <limits>

#include "expect_error.h"
#include "metagraph/base/bytes.h"
#include "metagraph/base/guid.h"
#include "metagraph/base/hash.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"

namespace metagraph {
namespace {

TEST(StableHash, MatchesThePublishedSipHashVectors) {
  EXPECT_EQ(stable_hash("").low, 0xe6a825ba047f81a3U);
  EXPECT_EQ(stable_hash("").high, 0x930255c71472f66dU);
  EXPECT_EQ(stable_hash(Bytes("\0", 1)).low, 0x44af996bd8c187daU);
}

TEST(Bytes, IntegersRoundTrip) {
  using Limits = std::numeric_limits<std::int64_t>;
  for (const std::int64_t value : {Limits::min(), -129L, -1L, 0L, 63L, 64L, Limits::max()}) {
    std::string out;
    put_signed(out, value);
    put_ordered(out, static_cast<std::uint64_t>(value));
    ByteReader reader(out);
    EXPECT_EQ(reader.signed_varint(), value);
    EXPECT_EQ(reader.ordered(), static_cast<std::uint64_t>(value));
    EXPECT_TRUE(reader.done());
  }
}

TEST(Bytes, ReadingPastTheEndIsDamage) {
  EXPECT_ERROR(ByteReader("\x05xy").sized(), Code::DamagedData, "ends too early");
  EXPECT_ERROR(ByteReader(std::string(11, '\x80')).varint(), Code::DamagedData, "too long");
}

TEST(Guid, ParsesOnlyTheStandardForm) {
  EXPECT_EQ(Guid::parse("089C1AD4-9dde-4f9e-80c8-12a3046be337")->to_string(),
            "089c1ad4-9dde-4f9e-80c8-12a3046be337");
  EXPECT_FALSE(Guid::parse("-1"));
  EXPECT_FALSE(Guid::parse("089c1ad4-9dde-4f9e-80c8+12a3046be337"));
  EXPECT_FALSE(Guid::parse("089c1ad4-9dde-4f9e-80c8-12a3046be33g"));
}

TEST(Text, AbridgesBetweenCharacters) {
  const std::string text = std::string(199, 'a') + "éé";
  EXPECT_EQ(abridged(text), std::string(199, 'a') + "...");
}

TEST(Text, CountsAsJavaDoes) { EXPECT_EQ(utf16_length("aé表😀"), 5U); }

TEST(Text, SuggestsOnlyCloseNames) {
  const std::array<std::string_view, 3> names{"hive_table", "hive_column", "DataSet"};
  EXPECT_EQ(nearest_name("hive_tabel", names), "hive_table");
  EXPECT_EQ(nearest_name("dataset", names), "DataSet");
  EXPECT_EQ(nearest_name("invoice", names), std::nullopt);
}

TEST(Json, KeepsDigitsAndSortsKeys) {
  Arena arena;
  EXPECT_EQ(json::dump(json::parse(R"({"b": [1.10, 1e30, null], "a": "x\n"})", arena)),
            R"({"a":"x\n","b":[1.10,1e30,null]})");
}

TEST(Json, RefusesDeepAndBrokenText) {
  Arena arena;
  EXPECT_TRUE(json::parse(std::string(100, '[') + std::string(100, ']'), arena).is_array());
  EXPECT_ERROR(json::parse(std::string(101, '['), arena), Code::LimitExceeded, "100 levels");
  EXPECT_ERROR(json::parse("{\"a\" 1}", arena), Code::BadRequest, "byte 6");
}

TEST(Arena, StopsAtTheBudget) {
  set_memory_budget(1U << 20U);
  Arena arena;
  EXPECT_ERROR(arena.copy(std::string(2U << 20U, 'x')), Code::MemoryExceeded, "1 MB");
  EXPECT_EQ(arena.copy("still usable"), "still usable");
  set_memory_budget(std::numeric_limits<std::size_t>::max());
}

}  // namespace
}  // namespace metagraph
