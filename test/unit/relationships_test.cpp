// Relationships whose values outgrow the memory of a call.

#include "metagraph/catalog/relationships.h"

#include <gtest/gtest.h>

#include <limits>

#include "expect_error.h"
#include "memory_session.h"
#include "metagraph/base/on_exit.h"
#include "metagraph/base/text.h"

namespace metagraph::catalog {
namespace {

constexpr std::string_view kTypes = R"({
  "entityDefs": [{"name": "node", "superTypes": ["Referenceable"]}],
  "relationshipDefs": [{"name": "pipe", "relationshipCategory": "ASSOCIATION",
    "attributeDefs": [{"name": "note", "typeName": "string"}],
    "endDef1": {"type": "node", "name": "next", "cardinality": "SET"},
    "endDef2": {"type": "node", "name": "previous", "cardinality": "SET"}}]})";

TEST(Relationships, RunningOutOfMemoryIsNoFaultOfTheirValues) {
  MemorySession session;
  session.define(kTypes);
  const std::string node =
      session.upsert(R"({"typeName": "node", "attributes": {"qualifiedName": "n"}})")
          .created.at(0)
          .guid.to_string();
  const std::string text =
      cat(R"({"typeName": "pipe", "end1": ")", node, R"(", "end2": ")", node, "\"}");
  RelationshipInput input = formats::read_relationship(session.parse(text));
  const std::string note(2U << 20U, 'x');
  input.attributes = json::Object(session.arena).add("note", note).value();

  set_memory_budget(session.arena.size() + (1U << 20U));
  const OnExit unlimit([] { set_memory_budget(std::numeric_limits<std::size_t>::max()); });
  Omissions omissions;
  Arena arena;
  EXPECT_ERROR(create_relationship(session, input, omissions, arena), Code::MemoryExceeded,
               "MB of memory");
}

TEST(Relationships, NorOfThoseThatComeWithAnEntity) {
  constexpr std::size_t kMegabyte = 1U << 20U;
  const std::string document =
      cat(R"({"typeName": "node", "attributes": {"qualifiedName": "m"}, "relationshipAttributes":
             {"next": [{"typeName": "node", "uniqueAttributes": {"qualifiedName": "n"},
                        "relationshipAttributes": {"note": ")",
          std::string(kMegabyte, 'x'), R"("}}]}})");
  std::size_t failures = 0;
  for (bool is_stored = false; !is_stored;) {
    MemorySession session;
    session.define(kTypes);
    session.upsert(R"({"typeName": "node", "attributes": {"qualifiedName": "n"}})");
    set_memory_budget(session.arena.size() + failures * kMegabyte / 2);
    const OnExit unlimit([] { set_memory_budget(std::numeric_limits<std::size_t>::max()); });
    try {
      is_stored = session.upsert(document).created.size() == 1;
    } catch (const Error& error) {
      ASSERT_EQ(error.code(), Code::MemoryExceeded) << error.message();
    }
    ASSERT_LT(++failures, 100U);
  }
  EXPECT_GT(failures, 2U);
}

}  // namespace
}  // namespace metagraph::catalog
