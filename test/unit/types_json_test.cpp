// Reading, writing and storing definitions.
#include "expect_error.h"
#include "metagraph/types/scalars.h"
#include "types_support.h"

namespace metagraph::types {
namespace {

constexpr std::string_view kEveryField = R"({
  "enumDefs": [{"name": "level", "defaultValue": "LOW", "serviceType": "hr", "elementDefs": [
    {"value": "LOW", "ordinal": 0, "description": "Not high."}]}],
  "structDefs": [{"name": "address", "options": {"a": ""}, "attributeDefs": [
    {"name": "lines", "typeName": "array<string>", "cardinality": "LIST", "valuesMinCount": 2,
     "valuesMaxCount": 5, "isUnique": true, "isIndexable": true, "includeInNotification": true,
     "searchWeight": 3, "defaultValue": "", "description": "\"é\"\n", "displayName": "Lines",
     "indexType": "STRING", "options": {"k": "v"}}]}],
  "classificationDefs": [{"name": "tag"},
    {"name": "pii", "superTypes": ["tag"], "entityTypes": ["person"]}],
  "entityDefs": [{"name": "person", "guid": "00000000-0000-4000-8000-000000000001",
    "description": "Someone.", "typeVersion": "2.1", "version": 7, "createTime": 5, "updateTime": 6,
    "options": {"appendRelationshipsOnPartialUpdate": "[\"reports\"]"},
    "attributeDefs": [{"name": "twin", "typeName": "person", "isOptional": true, "constraints": [
      {"type": "OWNEDREF"}, {"type": "inverseRef", "params": {"attribute": "twin"}},
      {"type": "foreignKey"}]}]}],
  "relationshipDefs": [{"name": "manages", "relationshipCategory": "AGGREGATION",
    "propagateTags": "TWO_TO_ONE", "relationshipLabel": "boss",
    "endDef1": {"type": "person", "name": "reports", "cardinality": "SET", "isContainer": true,
                "description": "Theirs."},
    "endDef2": {"type": "person", "name": "manager", "isLegacyAttribute": true}}],
  "businessMetadataDefs": [{"name": "cost", "attributeDefs": [{"name": "euros", "typeName": "int",
    "isOptional": true, "options": {"applicableEntityTypes": "[\"person\"]"}}]}]})";

Problems problems_in(std::string_view text) {
  Arena arena;
  Problems problems;
  read_definitions(json::parse(text, arena), problems);
  return problems;
}

testing::AssertionResult misread(std::string_view members, std::string_view words) {
  return only(problems_in(cat(R"({"category": "ENTITY", "name": "t", )", members, '}')), 1,
              Code::BadRequest, words);
}

TEST(DefinitionJson, EveryFieldSurvivesStorage) {
  TypeDefs defs = created(kEveryField)->definitions();
  for (const TypeDef& unsaved : defs_in(kEveryField)) defs.push_back(unsaved);
  for (const TypeDef& def : defs) {
    EXPECT_TRUE(decode_definition(encode_definition(def)) == def) << encode_definition(def);
  }
}

TEST(DefinitionJson, WhatIsServedReadsBackEqual) {
  const RegistryPtr registry = created(kEveryField);
  for (const Type& type : registry->all()) {
    Arena arena;
    const std::string served = json::dump(write_definition(type, arena));
    EXPECT_TRUE(defs_in(served) == TypeDefs{type.def}) << served;
  }
}

TEST(DefinitionJson, StorageOmitsDefaults) {
  const std::string stored = encode_definition(defs_in(R"({"category": "ENTITY", "name": "t",
        "attributeDefs": [{"name": "a", "typeName": "int"}]})")[0]);
  Arena arena;
  EXPECT_EQ(json::dump(plain_json(stored, arena)),
            R"({"attributeDefs":[{"name":"a","typeName":"int"}],"category":"ENTITY","name":"t"})");
}

TEST(DefinitionJson, DamageIsRecognised) {
  // The last has the category ENTITY, and the number 1 as its attributeDefs.
  for (const char* stored :
       {"", "{", "\10", "\11", "\11\10categ", "\11\15attributeDefs\2\0061\10category\7\7ENTITY"}) {
    EXPECT_ERROR(decode_definition(stored), Code::DamagedData, "") << stored;
  }
}

TEST(DefinitionJson, ServesAttributesAsAtlasDoes) {
  const RegistryPtr registry = created(kEveryField);
  Arena arena;
  const json::Value person = write_definition(registry->require("person"), arena);
  EXPECT_EQ(json::dump(person["attributeDefs"].elements()[0]),
            R"({"cardinality":"SINGLE","constraints":[{"type":"ownedRef"},)"
            R"({"params":{"attribute":"twin"},"type":"inverseRef"}],"includeInNotification":false,)"
            R"("isIndexable":false,"isOptional":true,"isUnique":false,"name":"twin",)"
            R"("searchWeight":-1,"typeName":"person","valuesMaxCount":1,"valuesMinCount":0})");
}

TEST(DefinitionJson, ServesDerivedFields) {
  const RegistryPtr registry = created(kEveryField);
  Arena arena;
  const json::Value person = write_definition(registry->require("person"), arena);
  const auto ends = person["relationshipAttributeDefs"].elements();
  ASSERT_EQ(ends.size(), 2U);
  EXPECT_EQ(ends[0]["typeName"].text(), "array<person>");
  EXPECT_EQ(ends[0]["relationshipTypeName"].text(), "manages");
  EXPECT_EQ(json::dump(ends[0]["options"]), R"({"isAppendOnPartialUpdate":"true"})");
  EXPECT_TRUE(ends[1]["isLegacyAttribute"].is_true());
  EXPECT_EQ(person["businessAttributeDefs"]["cost"].elements()[0]["name"].text(), "euros");
  EXPECT_EQ(json::dump(write_definition(registry->require("tag"), arena)["subTypes"]),
            R"(["pii"])");
}

TEST(DefinitionJson, ADocumentHasAllSixLists) {
  Arena arena;
  EXPECT_EQ(json::dump(write_definitions({}, arena)),
            R"({"businessMetadataDefs":[],"classificationDefs":[],"entityDefs":[],"enumDefs":[],)"
            R"("relationshipDefs":[],"structDefs":[]})");
}

TEST(DefinitionJson, NullsAndUnknownFieldsAreAbsent) {
  EXPECT_TRUE(defs_in(R"({"category": null, "enumDefs": null, "namespaceDefs": [{"name": "n"}],
    "entityDefs": [null, {"category": null, "name": "t", "guid": null, "options": {"a": null},
      "version": null, "superTypes": [null], "colour": 3, "attributeDefs": [null,
        {"name": "a", "typeName": "int", "isOptional": null, "cardinality": null, "indexType": null,
         "valuesMinCount": null, "constraints": [null], "options": null}]}]})") ==
              defs_in(R"({"entityDefs": [{"name": "t", "attributeDefs": [
                {"name": "a", "typeName": "int"}]}]})"));
}

TEST(DefinitionJson, ScalarsStandForEachOther) {
  const TypeDef def = defs_in(R"({"category": "STRUCT", "name": "t", "typeVersion": 1.10,
    "options": {"n": 5, "b": true, "list": ["x"]}, "attributeDefs": [
      {"name": "a", "isOptional": "TRUE", "searchWeight": "4", "defaultValue": false}]})")[0];
  EXPECT_EQ(def.type_version, "1.10");
  EXPECT_EQ(def.options, (Options{{"n", "5"}, {"b", "true"}, {"list", R"(["x"])"}}));
  EXPECT_TRUE(def.attributes[0].is_optional);
  EXPECT_EQ(def.attributes[0].search_weight, 4);
  EXPECT_EQ(def.attributes[0].default_value, "false");
}

TEST(DefinitionJson, AWrongShapeNamesThePlaceAndTheValue) {
  EXPECT_TRUE(
      misread(R"("guid": "-1")", R"(entity type "t" has "-1" as guid, which must be a UUID)"));
  EXPECT_TRUE(misread(R"("superTypes": "a")", R"("a" as superTypes, which must be a list)"));
  EXPECT_TRUE(misread(R"("superTypes": [{}])", "an element of superTypes, which must be a string"));
  EXPECT_TRUE(misread(R"("attributeDefs": ["a"])", "which must be an object"));
  EXPECT_TRUE(misread(R"("description": [])", "[] as description, which must be a string"));
  EXPECT_TRUE(misread(R"("options": [])", "[] as options, which must be an object"));
  EXPECT_TRUE(misread(R"("options": {"a": {}})", "as options.a"));
  EXPECT_TRUE(misread(R"("version": 1.5)", "1.5 as version, which must be an integer"));
  EXPECT_TRUE(misread(R"("attributeDefs": [{"name": "a", "isUnique": 1}])",
                      R"(attribute "a" of entity type "t" has 1 as isUnique)"));
  EXPECT_TRUE(misread(R"("attributeDefs": [{"cardinality": "MANY"}])", "SINGLE, LIST or SET"));
  EXPECT_TRUE(misread(R"("attributeDefs": [{"indexType": "HASH"}])", "DEFAULT or STRING"));
  EXPECT_TRUE(misread(R"("attributeDefs": [{"valuesMaxCount": 2147483648}])", "32 bits"));
}

TEST(DefinitionJson, ADocumentOfTheWrongShapeIsAProblem) {
  EXPECT_TRUE(only(problems_in("[1]"), 1, Code::BadRequest, "must be a JSON object, not [1]"));
  EXPECT_TRUE(only(problems_in(R"({"entityDefs": {}})"), 1, Code::BadRequest, "must be a list"));
  EXPECT_TRUE(only(problems_in(R"({"entityDefs": ["t"]})"), 1, Code::BadRequest, "an object"));
  EXPECT_TRUE(only(problems_in(R"({"category": "TABLE", "name": "t"})"), 1,
                   Code::TypeCategoryMismatch, R"(unknown category "TABLE")"));
  EXPECT_TRUE(only(problems_in(R"({"entityDefs": [{"category": "STRUCT", "name": "t"}]})"), 1,
                   Code::TypeCategoryMismatch, R"("STRUCT")"));
}

TEST(DefinitionJson, AMisspeltListGetsAWarning) {
  const Problems problems = problems_in(R"({"entityDef": [{"name": "t"}]})");
  ASSERT_TRUE(only(problems, 1, Code::BadRequest, R"(Did you mean "entityDefs"?)"));
  EXPECT_EQ(problems[0].severity, Severity::Warning);
}

}  // namespace
}  // namespace metagraph::types
