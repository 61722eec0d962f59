// Creating, updating, importing and deleting types.
#include <functional>

#include "types_support.h"

namespace metagraph::types {
namespace {

constexpr std::string_view kModel = R"({
  "enumDefs": [{"name": "level", "elementDefs": [{"value": "LOW", "ordinal": 0}]},
               {"name": "grade", "elementDefs": [{"value": "A", "ordinal": 0}]}],
  "structDefs": [{"name": "format", "attributeDefs": [{"name": "level", "typeName": "level"}]}],
  "classificationDefs": [{"name": "pii", "entityTypes": ["column", "file"]}],
  "entityDefs": [
    {"name": "asset", "attributeDefs": [{"name": "owner", "typeName": "string"}]},
    {"name": "table", "superTypes": ["asset"], "description": "Rows.", "serviceType": "sql",
     "options": {"k": "v"}, "attributeDefs": [{"name": "rows", "typeName": "long"}]},
    {"name": "column"}, {"name": "file"}, {"name": "topic"}],
  "relationshipDefs": [{"name": "table_columns", "relationshipCategory": "COMPOSITION",
    "endDef1": {"type": "table", "name": "columns", "cardinality": "SET", "isContainer": true,
                "isLegacyAttribute": true},
    "endDef2": {"type": "column", "name": "table"}}],
  "businessMetadataDefs": [{"name": "cost", "attributeDefs": [{"name": "grade", "typeName": "grade",
    "options": {"applicableEntityTypes": ["topic"]}}]}]})";

class Changes : public testing::Test {
 protected:
  const TypeDef& stored(std::string_view name) const { return base->require(name).def; }

  Change edit(std::string_view name, const std::function<void(TypeDef&)>& change) const {
    TypeDef def = stored(name);
    change(def);
    return update_types(*base, {def}, later);
  }
  Change import(const Document& document) const {
    return import_types(*base, defs_in(document.text()), later);
  }
  Change remove(const std::vector<std::string>& names) const { return delete_types(*base, names); }

  RegistryPtr base = created(kModel);
  Author later = test_author("bob", 2000);
};

TEST_F(Changes, CreatingFillsInWhatIsMissing) {
  const TypeDef& def = stored("file");
  EXPECT_TRUE(def.guid.has_value());
  EXPECT_EQ(cat(def.description, ' ', def.type_version, ' ', def.version, ' ', def.created_by, ' ',
                def.create_time, ' ', def.updated_by, ' ', def.update_time),
            "file 1.0 1 ann 1000 ann 1000");
}

TEST_F(Changes, CreatingKeepsWhatIsSupplied) {
  const TypeDef given{.name = "t",
                      .guid = next_test_guid(),
                      .description = "Mine.",
                      .type_version = "3",
                      .version = 9,
                      .create_time = 1,
                      .update_time = 2,
                      .created_by = "bob",
                      .updated_by = "bob"};
  EXPECT_TRUE(accepted(create_types(*base, {given}, later))->require("t").def == given);
}

TEST_F(Changes, SavingRewritesCountsAndDropsNamesakes) {
  const RegistryPtr registry = created(R"({"category": "STRUCT", "name": "s", "attributeDefs": [
    {"name": "ONE", "typeName": "date"},
    {"name": "list", "typeName": "array<int>", "cardinality": "LIST", "valuesMaxCount": 1},
    {"name": "one", "typeName": "int", "valuesMinCount": 3, "valuesMaxCount": 4},
    {"name": "set", "typeName": "array<int>", "cardinality": "SET", "valuesMinCount": 2, "valuesMaxCount": 4},
    {"name": "any", "typeName": "array<int>", "cardinality": "SET", "valuesMinCount": 2, "isOptional": true}]})");
  std::string counts;
  for (const AttributeDef& attribute : registry->require("s").def.attributes) {
    counts += cat(attribute.name, ' ', attribute.min_count, '-', attribute.max_count, ';');
  }
  EXPECT_EQ(counts, "list 1-2147483647;one 1-1;set 2-4;any 0-2147483647;");
}

TEST_F(Changes, NamesAndGuidsAreTakenOnce) {
  EXPECT_TRUE(refused(try_create(Document{{type_json("table")}}, *base), 1, Code::TypeExists,
                      "update_types"));
  EXPECT_TRUE(refused(try_create(Document{{type_json("pii")}}, *base), 1, Code::TypeExists,
                      "as a classification type"));
  EXPECT_TRUE(refused(try_create(Document{{type_json("t"), type_json("t")}}), 1, Code::TypeExists,
                      "twice"));
  EXPECT_TRUE(
      refused(try_create({.entities = {type_json("t")}, .classifications = {type_json("t")}}), 1,
              Code::TypeCategoryMismatch, "also defined"));
  EXPECT_TRUE(refused(create_types(*base, {{.name = "t", .guid = stored("file").guid}}, later), 1,
                      Code::TypeExists, R"(belongs to type "file")"));
}

TEST_F(Changes, OnlyAnImportMayBeEmpty) {
  for (const auto change : {create_types, update_types, create_or_update_types}) {
    EXPECT_TRUE(refused(change(*base, {}, later), 1, Code::BadRequest, "holds no type definition"));
  }
  EXPECT_TRUE(accepted(import({}))->definitions() == base->definitions());
}

TEST_F(Changes, SendingWhatIsStoredChangesNothing) {
  for (const auto change : {update_types, create_or_update_types, import_types}) {
    EXPECT_TRUE(accepted(change(*base, defs_in(kModel), later))->definitions() ==
                base->definitions());
  }
}

TEST_F(Changes, AnUpdateKeepsBlankFieldsButReplacesOptions) {
  const RegistryPtr registry = accepted(edit("table", [](TypeDef& def) {
    def = {.name = "table",
           .version = 70,
           .attributes = def.attributes,
           .super_types = def.super_types};
  }));
  TypeDef expected = stored("table");
  expected.options.clear();
  expected.version = 2;
  expected.updated_by = "bob";
  expected.update_time = 2000;
  EXPECT_TRUE(registry->require("table").def == expected);
}

TEST_F(Changes, AnUpdateFindsItsTypeByGuidOrElseByName) {
  EXPECT_NE(edit("file", [](TypeDef& def) { def.name.clear(); }).registry, nullptr);
  EXPECT_TRUE(refused(edit("file", [](TypeDef& def) { def.guid = next_test_guid(); }), 1,
                      Code::TypeGuidNotFound, "Leave the guid out"));
  EXPECT_TRUE(refused(edit("file", [](TypeDef& def) { def = {.name = "fiel"}; }), 1,
                      Code::TypeNotFound, R"(Did you mean "file"?)"));
  EXPECT_TRUE(refused(edit("file", [](TypeDef& def) { def.name = "topic"; }), 1, Code::BadRequest,
                      "cannot be renamed"));
  EXPECT_TRUE(refused(edit("table_columns", [](TypeDef& def) { def.name = "other"; }), 1,
                      Code::RelationshipTypeRenamed, "cannot be renamed"));
  EXPECT_TRUE(refused(edit("file", [](TypeDef& def) { def.category = Category::Struct; }), 1,
                      Code::TypeCategoryMismatch, "cannot become a struct type"));
}

TEST_F(Changes, AnUpdateMayNotInvalidateInstances) {
  EXPECT_TRUE(refused(edit("table", [](TypeDef& def) { def.attributes.clear(); }), 1,
                      Code::AttributeDropped, R"("rows")"));
  EXPECT_TRUE(refused(edit("table",
                           [](TypeDef& def) {
                             def.attributes.push_back({"n", "int"});
                           }),
                      1, Code::MandatoryAttributeAdded, R"("n")"));
  EXPECT_TRUE(refused(edit("table", [](TypeDef& def) { def.attributes[0].type_name = "int"; }), 1,
                      Code::BadRequest, R"(from "long" to "int")"));
  EXPECT_TRUE(refused(edit("table", [](TypeDef& def) { def.super_types.clear(); }), 1,
                      Code::SupertypeDropped, R"("asset")"));
  EXPECT_TRUE(refused(edit("pii", [](TypeDef& def) { def.entity_types.pop_back(); }), 1,
                      Code::EntityTypeDropped, R"("file")"));
  EXPECT_TRUE(refused(
      edit("cost", [](TypeDef& def) { def.attributes[0].options["applicableEntityTypes"] = "[]"; }),
      1, Code::ApplicableTypeDropped, R"("topic")"));
}

TEST_F(Changes, AnUpdateMayAddAndRelax) {
  const RegistryPtr registry = accepted(edit("table", [](TypeDef& def) {
    def.attributes[0].is_optional = true;
    def.attributes.push_back({"n", "int", true});
    def.super_types.emplace_back("file");
  }));
  EXPECT_EQ(registry->require("table").attribute("rows")->def->min_count, 0);
  EXPECT_EQ(names_of(registry->require("table").ancestors), "asset file");
  EXPECT_NE(edit("pii", [](TypeDef& def) { def.entity_types.clear(); }).registry, nullptr);
  EXPECT_NE(edit("cost", [](TypeDef& def) { def.attributes[0].options.clear(); }).registry,
            nullptr);
  EXPECT_NE(edit("level", [](TypeDef& def) { def.elements = {{"HIGH", 1}}; }).registry, nullptr);
}

TEST_F(Changes, ARelationshipKeepsItsCategoryAndEnds) {
  EXPECT_TRUE(refused(
      edit("table_columns",
           [](TypeDef& def) { def.relationship_category = RelationshipCategory::Aggregation; }),
      1, Code::RelationshipCategoryChanged, "from COMPOSITION to AGGREGATION"));
  EXPECT_TRUE(refused(
      edit("table_columns", [](TypeDef& def) { def.ends[0].cardinality = Cardinality::Single; }), 1,
      Code::End1Changed, "to SINGLE container"));
  EXPECT_TRUE(refused(edit("table_columns", [](TypeDef& def) { def.ends[1].type = "file"; }), 1,
                      Code::End2Changed, R"(on "file")"));
  const Change allowed = edit("table_columns", [](TypeDef& def) {
    def.ends[1].is_legacy = true;
    def.relationship_label = "holds";
    def.propagate_tags = graph::Propagation::Both;
  });
  EXPECT_EQ(accepted(allowed)->require("table_columns").def.version, 2);
}

TEST_F(Changes, AnAttributeThatALegacyEndReplacedIsLeftOut) {
  const Change change = edit("table", [](TypeDef& def) {
    def.attributes.push_back({"columns", "array<column>"});
  });
  EXPECT_TRUE(accepted(change)->definitions() == base->definitions());
}

TEST_F(Changes, NewAndUpdatedTypesMayReferToEachOther) {
  const Document document{.entities = {type_json("file", attribute_json("codec", "codec"))},
                          .structs = {type_json("codec", attribute_json("sample", "file"))}};
  const RegistryPtr registry =
      accepted(create_or_update_types(*base, defs_in(document.text()), later));
  EXPECT_EQ(registry->require("file").def.version, 2);
  EXPECT_EQ(registry->require("codec").def.version, 1);
}

TEST_F(Changes, AnImportOnlyAdds) {
  const std::string taken_guid = cat(R"("guid": ")", stored("file").guid->to_string(), R"(",)");
  const Document document{
      .entities = {type_json("table", cat(attribute_json("ROWS", "long"), ',',
                                          attribute_json("owner", "string"), ',',
                                          attribute_json("columns", "array<column>"), ',',
                                          attribute_json("size", "int"))),
                   type_json("view", "", taken_guid)},
      .enums = {
          R"({"name": "level", "elementDefs": [{"value": "low", "ordinal": 5}, {"value": "HIGH", "ordinal": 1}]})"}};
  const RegistryPtr registry = accepted(import(document));
  const TypeDef& table = registry->require("table").def;
  ASSERT_EQ(table.attributes.size(), 2U);
  EXPECT_TRUE(table.attributes[0] == stored("table").attributes[0]);
  EXPECT_EQ(table.attributes[1].name, "size");
  EXPECT_EQ(table.options, stored("table").options);
  EXPECT_TRUE(registry->require("level").def.elements ==
              (std::vector<EnumElement>{{"LOW", 0}, {"HIGH", 1}}));
  EXPECT_NE(registry->require("view").def.guid, stored("file").guid);
  const Change again = import_types(*registry, defs_in(document.text()), later);
  EXPECT_TRUE(accepted(again)->definitions() == registry->definitions());
}

TEST_F(Changes, AnImportCannotRetype) {
  EXPECT_TRUE(refused(import({{type_json("table", attribute_json("rows", "int"))}}), 1,
                      Code::ImportChangesAttributeType, R"("long", but "int" in the import)"));
  EXPECT_TRUE(
      refused(import({{type_json("pii")}}), 1, Code::TypeCategoryMismatch, "cannot become"));
}

TEST_F(Changes, AUsedTypeCannotBeDeleted) {
  EXPECT_TRUE(refused(remove({"asset"}), 1, Code::TypeInUse, R"("table" has it as a supertype)"));
  EXPECT_TRUE(
      refused(remove({"level"}), 1, Code::TypeInUse, R"(attribute "level" of struct type)"));
  EXPECT_TRUE(refused(remove({"file"}), 1, Code::TypeInUse, "entityTypes"));
  EXPECT_TRUE(
      refused(remove({"table"}), 1, Code::TypeHasRelationships, R"(Delete "table_columns")"));
  EXPECT_TRUE(refused(remove({"grade"}), 1, Code::TypeNotFound, R"("cost" holds it)"));
  EXPECT_TRUE(refused(remove({"topic"}), 1, Code::TypeNotFound, R"("cost" applies to it)"));
}

TEST_F(Changes, OnlyDefinedTypesCanBeDeleted) {
  EXPECT_TRUE(refused(remove({"tabel"}), 1, Code::TypeNotFound, R"(Did you mean "table"?)"));
  EXPECT_TRUE(refused(remove({"int"}), 1, Code::BuiltInType, "built in"));
}

TEST_F(Changes, TypesThatUseEachOtherGoTogether) {
  const RegistryPtr registry = accepted(remove({"asset", "table", "table_columns", "table"}));
  EXPECT_EQ(registry->all().size(), base->all().size() - 3);
  EXPECT_EQ(registry->find("table"), nullptr);
  EXPECT_EQ(registry->require("column").attribute("table"), nullptr);
  EXPECT_EQ(registry->symbols().encode(), base->symbols().encode());
}

}  // namespace
}  // namespace metagraph::types
