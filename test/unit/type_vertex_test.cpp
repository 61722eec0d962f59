#include "metagraph/formats/type_vertex.h"

#include "types_support.h"

namespace metagraph::formats {
namespace {

class TypeVertex : public testing::Test {
 protected:
  json::Value vertex(std::string_view type) {
    return write_type_vertex(*registry, registry->require(type), arena);
  }
  std::string property(std::string_view type, std::string_view key) {
    const json::Value value = vertex(type)["properties"][key];
    return value.is_string() ? std::string(value.text()) : json::dump(value);
  }
  std::vector<std::string> edges(std::string_view type) {
    std::vector<std::string> lines;
    for (const json::Value edge : vertex(type)["edges"].elements()) {
      const std::string_view far = edge["typeName"].text();
      EXPECT_EQ(edge["vertex"].text(), vertex(far)["id"].text());
      lines.push_back(cat(edge["direction"].text(), ' ', edge["label"].text(), ' ', far));
    }
    return lines;
  }

  Arena arena;
  types::RegistryPtr registry = types::created(R"({
    "enumDefs": [{"name": "level", "defaultValue": "LOW", "elementDefs": [
      {"value": "LOW", "ordinal": 3, "description": "Not high."}]}],
    "classificationDefs": [{"name": "pii", "entityTypes": ["table"]}],
    "entityDefs": [{"name": "asset"},
      {"name": "table", "guid": "00000000-0000-4000-8000-000000000001", "superTypes": ["asset"],
       "serviceType": "sql", "options": {"k": "v"}, "attributeDefs": [
        {"name": "levels", "typeName": "array<level>", "cardinality": "SET"},
        {"name": "{$%\"}", "typeName": "int"}]}],
    "relationshipDefs": [{"name": "copy", "propagateTags": "BOTH",
      "attributeDefs": [{"name": "level", "typeName": "level"}],
      "endDef1": {"type": "table", "name": "to"}, "endDef2": {"type": "table", "name": "from"}}]})");
};

TEST_F(TypeVertex, HasTheCommonProperties) {
  EXPECT_EQ(vertex("table")["id"].text(), "00000000-0000-4000-8000-000000000001");
  EXPECT_EQ(property("table", "__guid"), vertex("table")["id"].text());
  EXPECT_EQ(property("table", "__type"), "typeSystem");
  EXPECT_EQ(property("table", "__type.category"), "CLASS");
  EXPECT_EQ(property("pii", "__type.category"), "TRAIT");
  EXPECT_EQ(property("table", "__type.version"), "1.0");
  EXPECT_EQ(property("table", "__type.servicetype"), "sql");
  EXPECT_EQ(property("table", "__type.options"), R"({"k":"v"})");
  EXPECT_EQ(property("table", "__modifiedBy"), "ann");
  EXPECT_EQ(property("table", "__timestamp"), "1000");
  EXPECT_EQ(vertex("asset")["properties"].find("__type.options"), nullptr);
}

TEST_F(TypeVertex, HoldsEachAttributeAsJsonText) {
  EXPECT_EQ(property("table", "__type.table"), R"(["levels","{$%\"}"])");
  const json::Value levels = json::parse(property("table", "__type.table.levels"), arena);
  EXPECT_EQ(levels["dataType"].text(), "array<level>");
  EXPECT_EQ(levels["multiplicity"].text(), R"({"isUnique":true,"lower":1,"upper":2147483647})");
  EXPECT_TRUE(vertex("table")["properties"]["__type.table._o_d_p_q_c"].is_string());
}

TEST_F(TypeVertex, HoldsEnumElementsAndRelationshipEnds) {
  EXPECT_EQ(property("level", "__type.level"), R"(["LOW"])");
  EXPECT_EQ(property("level", "__type.level.LOW"), "3");
  EXPECT_EQ(property("level", "__type.__type.level.LOW.description"), "Not high.");
  EXPECT_EQ(property("level", "__type.level.defaultValue"), "LOW");
  EXPECT_EQ(json::parse(property("copy", "endDef2"), arena)["name"].text(), "from");
  EXPECT_EQ(property("copy", "relationshipCategory"), "ASSOCIATION");
  EXPECT_EQ(property("copy", "tagPropagation"), "BOTH");
}

TEST_F(TypeVertex, EdgesRunFromTheUsingTypeToTheUsedOne) {
  EXPECT_EQ(edges("table"), (std::vector<std::string>{
                                "OUT __type..supertype asset", "OUT __type.edge.table.levels level",
                                "IN __type..relationshipType copy", "IN __type..entitytype pii"}));
  EXPECT_EQ(edges("level"), std::vector<std::string>{"IN __type.edge.table.levels table"});
}

}  // namespace
}  // namespace metagraph::formats
