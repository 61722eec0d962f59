// What a valid set of definitions resolves to.
#include "expect_error.h"
#include "types_support.h"

namespace metagraph::types {
namespace {

std::string restricted(std::string_view name, std::string_view entity_types,
                       std::string_view supertypes = "") {
  return type_json(
      name, "",
      cat(R"("entityTypes": [)", entity_types, R"(], "superTypes": [)", supertypes, "],"));
}

Change with_templates(std::string_view options) {
  return try_create(Document{
      {type_json("t",
                 cat(attribute_json("a", "string"), ',', attribute_json("b", "string"), ',',
                     attribute_json("n", "int"), ',', attribute_json("list", "array<int>")),
                 cat(R"("options": {)", options, "},"))}});
}

TEST(Registry, FindsTypesByNameAndSymbol) {
  const RegistryPtr registry =
      created({.entities = {type_json("table", attribute_json("a", "int"))},
               .classifications = {type_json("pii")}});
  const Type& table = registry->require("table", Category::Entity, Code::UnknownEntityType);
  EXPECT_EQ(registry->all()[0].name(), "pii");
  EXPECT_EQ(&registry->at(table.symbol), &table);
  EXPECT_EQ(registry->find("Table"), nullptr);
  EXPECT_EQ(registry->find("a"), nullptr);
  EXPECT_ERROR(registry->at(table.attribute("a")->symbol), Code::DamagedData, "names no type");
  EXPECT_ERROR(registry->require("tabel"), Code::TypeNotFound, R"(Did you mean "table"?)");
  EXPECT_ERROR(registry->require("int"), Code::BuiltInType, "built in");
  EXPECT_ERROR(registry->require("array<table>"), Code::BuiltInType, "built in");
  EXPECT_ERROR(registry->require("tabl", Category::Entity, Code::UnknownEntityType),
               Code::UnknownEntityType, R"(Did you mean "table"?)");
  EXPECT_ERROR(registry->require("pii", Category::Entity, Code::UnknownEntityType),
               Code::UnknownEntityType, "is a classification type, not an entity type");
}

TEST(Registry, SymbolsKeepTheirMeaningAcrossChanges) {
  const RegistryPtr before = created(Document{{type_json("m", attribute_json("x", "int"))}});
  const RegistryPtr after =
      created(Document{{type_json("a", attribute_json("b", "int"))}}, *before);
  EXPECT_EQ(after->require("m").symbol, before->require("m").symbol);
  EXPECT_EQ(after->require("m").attribute("x")->symbol, before->symbols().find("x"));
}

TEST(DataTypes, CollectionsNest) {
  const RegistryPtr registry =
      created({.entities = {type_json("t", attribute_json("a", "map<e,array<map<string,date>>>"))},
               .enums = {R"({"name": "e", "elementDefs": [{"value": "X", "ordinal": 0}]})"}});
  const DataType& type = *registry->require("t").attribute("a")->type;
  EXPECT_EQ(type.kind, Kind::Map);
  EXPECT_EQ(type.key->kind, Kind::Enum);
  EXPECT_EQ(type.key->named, registry->find("e"));
  EXPECT_EQ(type.element->name, "array<map<string,date>>");
  EXPECT_EQ(type.element->element->element->kind, Kind::Date);
  EXPECT_FALSE(type.holds_references);
}

TEST(DataTypes, ReferencesAreFoundThroughStructsThatContainEachOther) {
  const RegistryPtr registry =
      created({.entities = {type_json(
                   "t", cat(attribute_json("a", "array<ping>"), ',', attribute_json("b", "tree")))},
               .structs = {type_json("ping", attribute_json("pong", "pong")),
                           type_json("pong", cat(attribute_json("ping", "ping"), ',',
                                                 attribute_json("id", "map<string,objectid>"))),
                           type_json("tree", attribute_json("children", "array<tree>"))}});
  EXPECT_TRUE(registry->require("t").attribute("a")->type->holds_references);
  EXPECT_FALSE(registry->require("t").attribute("b")->type->holds_references);
}

TEST(Inheritance, ADiamondInheritsOnce) {
  const RegistryPtr registry = created(Document{
      {type_json("top", attribute_json("z", "int")),
       subtype_json("right", "top", attribute_json("r", "int")), subtype_json("left", "top"),
       type_json("bottom", attribute_json("b", "int"),
                 R"("superTypes": ["right", "left", "right"],)")}});
  const Type& bottom = registry->require("bottom");
  const Type& top = registry->require("top");
  EXPECT_EQ(names_of(bottom.ancestors), "right left top");
  EXPECT_EQ(names_of(top.descendants), "bottom left right");
  EXPECT_TRUE(bottom.is_a(top) && top.is_a(top) && !top.is_a(bottom));
  ASSERT_EQ(bottom.attributes.size(), 3U);
  EXPECT_LT(bottom.attributes[0].symbol, bottom.attributes[1].symbol);
  EXPECT_LT(bottom.attributes[1].symbol, bottom.attributes[2].symbol);
  EXPECT_EQ(bottom.attribute("z")->declarer, &top);
  EXPECT_EQ(bottom.attribute("Z"), nullptr);
}

TEST(Inheritance, MarksDatasetsProcessesAndInternalTypes) {
  const RegistryPtr registry =
      created(Document{{type_json("DataSet"), type_json("Process"), type_json("__internal"),
                        subtype_json("job", "Process"), subtype_json("term", "__internal"),
                        type_json("both", "", R"("superTypes": ["job", "DataSet"],)")}});
  EXPECT_TRUE(registry->require("DataSet").is_dataset);
  EXPECT_TRUE(registry->require("job").is_process);
  EXPECT_TRUE(registry->require("both").is_dataset);
  EXPECT_FALSE(registry->require("both").is_process);
  EXPECT_TRUE(registry->require("term").internal);
  EXPECT_FALSE(registry->require("__internal").internal);
}

TEST(Inheritance, ChoosesHeaderDisplayAndSchemaAttributes) {
  constexpr std::string_view kUnique = R"("isUnique": true,)";
  const RegistryPtr registry = created(Document{
      {type_json("base",
                 cat(attribute_json("qualifiedName", "string", kUnique), ',',
                     attribute_json("name", "string"), ',', attribute_json("title", "string"), ',',
                     attribute_json("peer", "base", kUnique)),
                 R"("options": {"displayTextAttribute": "title",
                                "schemaAttributes": ["title", "nothing", "title"]},)"),
       type_json("sub", attribute_json("owner", "string"),
                 R"("superTypes": ["base"], "options": {"displayTextAttribute": "nothing"},)")}});
  const Type& sub = registry->require("sub");
  EXPECT_EQ(names_of(sub.unique_attributes), "qualifiedName");
  EXPECT_EQ(names_of(sub.header_attributes), "qualifiedName name owner");
  EXPECT_EQ(names_of(sub.display_attributes), "title name qualifiedName");
  EXPECT_EQ(sub.display_attributes[0], sub.attribute("title"));
  EXPECT_EQ(names_of(sub.schema_attributes), "");
  EXPECT_EQ(names_of(registry->require("base").schema_attributes), "title");
}

TEST(Inheritance, AMalformedListOptionIsIgnoredWithAWarning) {
  EXPECT_TRUE(warned(
      try_create(Document{{type_json("t", "", R"("options": {"schemaAttributes": "[a"},)")}}),
      "not a JSON list of names"));
}

TEST(Inheritance, BusinessAttributesReachSubtypesOnce) {
  const RegistryPtr registry = created(
      {.entities = {type_json("base"), subtype_json("sub", "base"), type_json("other")},
       .business = {type_json(
           "cost", attribute_json("euros", "int",
                                  R"("options": {"applicableEntityTypes": ["sub", "base"]},)"))}});
  ASSERT_EQ(names_of(registry->require("sub").business_attributes), "euros");
  EXPECT_EQ(registry->require("sub").business_attributes[0]->declarer, registry->find("cost"));
  EXPECT_EQ(names_of(registry->require("other").business_attributes), "");
}

TEST(Classifications, InheritTheIntersectionOfRestrictions) {
  const RegistryPtr registry = created(
      {.entities = {type_json("a"), subtype_json("a2", "a"), type_json("b"), type_json("c")},
       .classifications = {type_json("free"), restricted("ab", R"("a", "b")"),
                           restricted("ac", R"("a", "c")"),
                           restricted("both", "", R"("ab", "ac", "free")"),
                           restricted("narrow", R"("a2")", R"("both")")}});
  EXPECT_EQ(names_of(registry->require("free").allowed_entity_types), "");
  EXPECT_EQ(names_of(registry->require("ab").allowed_entity_types), "a a2 b");
  EXPECT_EQ(names_of(registry->require("both").allowed_entity_types), "a a2");
  EXPECT_EQ(names_of(registry->require("narrow").allowed_entity_types), "a2");
}

TEST(Classifications, CannotEscapeTheirSupertypesRestrictions) {
  const RegistryPtr base =
      created({.entities = {type_json("a"), type_json("b")},
               .classifications = {restricted("on a", R"("a")"), restricted("on b", R"("b")")}});
  const auto with_child = [&](const std::string& def) {
    return try_create({.classifications = {def, restricted("child", R"("b")", R"("x")")}}, *base);
  };
  EXPECT_TRUE(refused(with_child(restricted("x", "", R"("on a", "on b")")), 3,
                      Code::EntityTypesDisjoint, R"("x")"));
  EXPECT_TRUE(refused(with_child(restricted("x", R"("b")", R"("on a")")), 3,
                      Code::EntityTypesNotSubset, R"(allows entity type "b")"));
  EXPECT_TRUE(refused(with_child(restricted("x", R"("a", "bb")")), 3, Code::UnresolvedTypeName,
                      R"(Did you mean "b"?)"));
}

TEST(Templates, KeepAllTheirTextAndRunInOrderOfUse) {
  const RegistryPtr registry =
      accepted(with_templates(R"("dynAttribute:a": "{b}{n}@prod", "dynAttribute:b": "}{}{x{n}{")"));
  const std::vector<Template>& templates = registry->require("t").templates;
  ASSERT_EQ(templates.size(), 2U);
  EXPECT_EQ(templates[0].attribute->name(), "b");
  EXPECT_EQ(templates[0].parts, (std::vector<std::string>{"}{}{x", "n", "{"}));
  EXPECT_EQ(templates[1].parts, (std::vector<std::string>{"", "b", "", "n", "@prod"}));
}

TEST(Templates, ThatCannotBeFilledInAreIgnoredWithAWarning) {
  for (const auto& [options, words] :
       {std::pair{R"("dynAttribute:n": "{a}")", "no string attribute"},
        {R"("dynAttribute:nothing": "{a}")", "no string attribute"},
        {R"("dynAttribute:a": "{db.name}")", R"("db.name" is not)"},
        {R"("dynAttribute:a": "{list}")", R"("list" is not)"},
        {R"("dynAttribute:a": "{a}!")", "circle"}}) {
    const Change change = with_templates(options);
    ASSERT_TRUE(warned(change, words));
    EXPECT_TRUE(change.registry->require("t").templates.empty());
  }
}

}  // namespace
}  // namespace metagraph::types
