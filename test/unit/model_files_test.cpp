#include "metagraph/formats/model_files.h"

#include "expect_error.h"
#include "types_support.h"

namespace metagraph::formats {
namespace {

using types::attribute_json;
using types::Document;
using types::type_json;

constexpr std::string_view kModel = R"({
  "enumDefs": [{"name": "level", "elementDefs": [{"value": "LOW", "ordinal": 0}]}],
  "entityDefs": [
    {"name": "table", "options": {"a": "1"}, "attributeDefs": [
      {"name": "rows", "typeName": "long", "isIndexable": true},
      {"name": "columns", "typeName": "array<column>", "isOptional": true}]},
    {"name": "column", "typeVersion": "1.9", "attributeDefs": [{"name": "table", "typeName": "table"}]}],
  "relationshipDefs": [
    {"name": "holds", "relationshipCategory": "AGGREGATION",
     "endDef1": {"type": "table", "name": "columns", "cardinality": "SET", "isContainer": true,
                 "isLegacyAttribute": true},
     "endDef2": {"type": "column", "name": "table"}},
    {"name": "twin", "endDef1": {"type": "table", "name": "x", "isLegacyAttribute": true},
                     "endDef2": {"type": "table", "name": "y", "isLegacyAttribute": true}}]})";

std::string patch_json(std::string_view id, std::string_view action, std::string_view type,
                       std::string_view more = "") {
  return cat('{', more, R"("id": ")", id, R"(", "action": ")", action, R"(", "typeName": ")", type,
             R"(", "applyToVersion": "1", "updateToVersion": "2.0"})");
}

std::string attributes(std::string_view list) { return cat(R"("attributeDefs": [)", list, "],"); }

class ModelFiles : public testing::Test {
 protected:
  // The outcome and message of each step.
  std::string apply(std::string_view text) {
    Arena arena;
    const ModelResult result =
        apply_model_file(registry, json::parse(text, arena), types::test_author(), settled);
    registry = result.registry;
    std::string outcomes;
    for (const ModelStep& step : result.steps) {
      outcomes += cat(outcomes.empty() ? "" : "; ", name_of(step.outcome),
                      step.message.empty() ? "" : " ", step.message);
    }
    return outcomes;
  }
  std::string apply_patches(std::string_view list) {
    return apply(cat(R"({"patches": [)", list, "]}"));
  }
  std::string patch(std::string_view action, std::string_view type, std::string_view more = "") {
    return apply_patches(patch_json(cat("p", ++patch_count), action, type, more));
  }
  std::string column_at(std::string_view version) {
    return apply(
        Document{{type_json("column", "", cat(R"("typeVersion": ")", version, R"(",)"))}}.text());
  }
  const types::TypeDef& def(std::string_view name) const { return registry->require(name).def; }

  types::RegistryPtr registry = types::created(kModel);
  SettledPatches settled;
  int patch_count = 0;
};

TEST_F(ModelFiles, VersionsCompareAsNumbersPartByPart) {
  for (const char* version : {"", "1.9", "1.09.0", "1.8.99", "0.10"}) {
    EXPECT_EQ(column_at(version), "UNCHANGED") << version;
  }
  for (const char* version : {"1.9.1", "1.10", "1.10b", "1.11", "2", "99999999999999999999"}) {
    EXPECT_EQ(column_at(version), "UPDATED") << version;
  }
}

TEST_F(ModelFiles, AnUpdateCarriesOverWhatTheFileLacks) {
  EXPECT_EQ(apply(R"({"enumDefs": [{"name": "level", "typeVersion": "1.1",
                                    "elementDefs": [{"value": "HIGH", "ordinal": 1}]}],
    "entityDefs": [{"name": "view"}, {"name": "column", "typeVersion": "2.0", "attributeDefs": [
      {"name": "width", "typeName": "int", "isOptional": true}]}]})"),
            "UPDATED; CREATED; UPDATED");
  EXPECT_EQ(def("level").elements.size(), 2U);
  EXPECT_EQ(def("column").attributes.size(), 2U);
}

TEST_F(ModelFiles, AnErrorInAModelFileThrows) {
  EXPECT_ERROR(apply(Document{{types::subtype_json("view", "tabel")}}.text()),
               Code::UnresolvedTypeName, "tabel");
  EXPECT_ERROR(apply(Document{{type_json("level")}}.text()), Code::TypeCategoryMismatch, "level");
  EXPECT_ERROR(apply(R"({"entityDef": [{}]})"), Code::BadRequest, R"(Did you mean "entityDefs"?)");
  EXPECT_ERROR(apply("[]"), Code::BadRequest, "JSON object");
  EXPECT_ERROR(apply(R"({"patches": 1})"), Code::InvalidPatch, "must be a list");
}

TEST_F(ModelFiles, OnlyFailedPatchesAreTriedAgain) {
  const std::string list =
      cat(patch_json("failed", "SET_SERVICE_TYPE", "view"), ",null,",
          patch_json("applied", "SET_SERVICE_TYPE", "table", R"("serviceType": "sql",)"), ',',
          patch_json("skipped", "SET_SERVICE_TYPE", "table"));
  EXPECT_EQ(apply_patches(list), R"(FAILED type "view" does not exist; APPLIED; )"
                                 R"(SKIPPED entity type "table" is at typeVersion 2.0, not 1)");
  EXPECT_EQ(def("table").service_type, "sql");
  EXPECT_EQ(def("table").version, 2);
  apply(Document{{type_json("view")}}.text());
  EXPECT_EQ(apply_patches(list),
            "APPLIED; UNCHANGED a patch with this id is already APPLIED; "
            "UNCHANGED a patch with this id is already SKIPPED");
}

TEST_F(ModelFiles, PatchesWithoutIdsAreToldApart) {
  EXPECT_EQ(apply_patches(cat(patch_json("", "SET_SERVICE_TYPE", "table"), ',',
                              patch_json("", "SET_SERVICE_TYPE", "level"))),
            "APPLIED; APPLIED");
  EXPECT_TRUE(settled.contains("SET_SERVICE_TYPE:table:1:2.0"));
}

TEST_F(ModelFiles, AFailedPatchChangesNothing) {
  const types::RegistryPtr before = registry;
  const auto fails = [](const std::string& outcome, std::string_view words) {
    EXPECT_TRUE(outcome.starts_with("FAILED") && outcome.find(words) != std::string::npos)
        << outcome;
  };
  fails(apply_patches("7"), "must be an object");
  fails(apply_patches(R"({"action": "SET_SERVICE_TYPE", "typeName": "table"})"), "applyToVersion");
  fails(patch("DROP_TYPE", "table"), "unknown");
  fails(patch("UPDATE_ENUMDEF", "table"), "does not apply to entity type");
  fails(patch("UPDATE_ATTRIBUTE", "holds"), "does not apply to relationship type");
  fails(patch("UPDATE_TYPEDEF_OPTIONS", "table"), "no typeDefOptions");
  fails(patch("ADD_SUPER_TYPES", "table", R"("superTypes": "column",)"), "must be a list");
  fails(patch("ADD_SUPER_TYPES", "table", R"("superTypes": ["table"],)"), "its own supertype");
  fails(patch("ADD_ATTRIBUTE", "table", attributes(R"({"name": "n", "typeName": "int"})")),
        "mandatory");
  fails(patch("REMOVE_LEGACY_REF_ATTRIBUTES", "twin"), "needs a relationshipLabel");
  fails(
      patch("REMOVE_LEGACY_REF_ATTRIBUTES", "holds", R"("params": {"relationshipCategory": "X"},)"),
      R"("X")");
  for (const char* params :
       {R"({"searchWeight": 11})", R"({"indexType": "X"})", R"({"colour": true})"}) {
    fails(patch("UPDATE_ATTRIBUTE_METADATA", "table",
                cat(R"("attributeName": "rows", "params": )", params, ',')),
          "as the parameter");
  }
  EXPECT_EQ(registry, before);
  EXPECT_TRUE(settled.empty());
}

TEST_F(ModelFiles, AddingAnAttributeReplacesItsNamesake) {
  EXPECT_EQ(patch("ADD_ATTRIBUTE", "table",
                  attributes(cat(attribute_json("rows", "long"), ',', attribute_json("n", "int")))),
            "APPLIED");
  ASSERT_EQ(def("table").attributes.size(), 3U);
  EXPECT_EQ(def("table").attributes[1].name, "rows");
  EXPECT_EQ(def("table").attributes[1].min_count, 0);
  EXPECT_EQ(def("table").type_version, "2.0");
}

TEST_F(ModelFiles, AMandatoryAttributeNeedsADefault) {
  constexpr std::string_view kUnfit = R"({"name": "a", "typeName": "int"},
    {"name": "b", "typeName": "level", "defaultValue": "LOW"},
    {"name": "c", "typeName": "int", "defaultValue": "1", "isUnique": true},
    {"name": "rows", "typeName": "int", "defaultValue": "1"})";
  EXPECT_TRUE(patch("ADD_MANDATORY_ATTRIBUTE", "table", attributes(kUnfit)).starts_with("SKIPPED"));
  EXPECT_EQ(
      patch("ADD_MANDATORY_ATTRIBUTE", "table",
            attributes(cat(kUnfit, R"(, {"name": "d", "typeName": "int", "defaultValue": "1"})"))),
      "APPLIED");
  ASSERT_EQ(def("table").attributes.size(), 3U);
  EXPECT_EQ(def("table").attributes[2].name, "d");
}

TEST_F(ModelFiles, PatchesAddOptionsElementsAndSupertypes) {
  EXPECT_EQ(patch("UPDATE_TYPEDEF_OPTIONS", "table", R"("typeDefOptions": {"b": "2"},)"),
            "APPLIED");
  EXPECT_EQ(def("table").options, (types::Options{{"a", "1"}, {"b", "2"}}));
  EXPECT_EQ(patch("UPDATE_ENUMDEF", "level", R"("elementDefs": [{"value": "low", "ordinal": 4}],)"),
            "APPLIED");
  EXPECT_TRUE(def("level").elements == (std::vector<types::EnumElement>{{"low", 4}}));
  EXPECT_EQ(patch("ADD_SUPER_TYPES", "column"), "SKIPPED the patch has no superTypes");
  EXPECT_EQ(patch("ADD_SUPER_TYPES", "column", R"("superTypes": ["table"],)"), "APPLIED");
  EXPECT_EQ(types::names_of(registry->require("column").ancestors), "table");
}

TEST_F(ModelFiles, MetadataPatchesFindTheirAttributeInAnyCase) {
  EXPECT_EQ(patch("UPDATE_ATTRIBUTE_METADATA", "table", R"("attributeName": "ROWS",
                  "params": {"searchWeight": 7, "indexType": "STRING", "isIndexable": false},)"),
            "APPLIED");
  const types::AttributeDef& rows = def("table").attributes[0];
  EXPECT_EQ(rows.search_weight, 7);
  EXPECT_EQ(rows.index_type, "STRING");
  EXPECT_FALSE(rows.is_indexable);
}

TEST_F(ModelFiles, RemovingLegacyAttributesKeepsTheEdgeLabel) {
  EXPECT_EQ(patch("REMOVE_LEGACY_REF_ATTRIBUTES", "holds",
                  R"("params": {"relationshipCategory": "COMPOSITION"},)"),
            "APPLIED");
  EXPECT_EQ(def("holds").relationship_label, "__table.columns");
  EXPECT_TRUE(def("column").attributes.empty());
  const types::Attribute& columns = *registry->require("table").attribute("columns");
  EXPECT_TRUE(!columns.declared && columns.links[0].owned && columns.links[0].legacy);
}

TEST_F(ModelFiles, RemovingLegacyAttributesCanSwapEnds) {
  EXPECT_EQ(patch("REMOVE_LEGACY_REF_ATTRIBUTES", "twin",
                  R"("params": {"relationshipLabel": "L", "swapEnds": "true"},)"),
            "APPLIED");
  EXPECT_EQ(def("twin").ends[0].name, "y");
  EXPECT_EQ(def("twin").relationship_label, "L");
}

}  // namespace
}  // namespace metagraph::formats
