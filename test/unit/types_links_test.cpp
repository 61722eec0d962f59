// How references and relationship ends are stored as edges.
#include "types_support.h"

namespace metagraph::types {
namespace {

// The links of an attribute as text, such as "r:owns OUT part.whole owned".
std::string links(const RegistryPtr& registry, std::string_view type, std::string_view attribute) {
  const Attribute* found = registry->require(type).attribute(attribute);
  if (found == nullptr) return "no attribute";
  std::string text;
  for (const Link& link : found->links) {
    text +=
        cat(text.empty() ? "" : "; ", registry->symbols().name(link.label),
            link.direction == graph::Direction::Out ? " OUT " : " IN ",
            link.target != nullptr ? link.target->name() : "any",
            link.far_attribute.empty() ? "" : ".", link.far_attribute, link.owned ? " owned" : "",
            link.legacy ? " legacy" : "", link.symmetric ? " symmetric" : "");
  }
  return text;
}

// Both ends of a relationship between a.x and b.y.
std::string both_ends(std::string_view first, std::string_view second, std::string_view more = "") {
  const RegistryPtr registry =
      created({.entities = {type_json("a"), type_json("b")},
               .relationships = {relationship_json("r", end_json("a", "x", first),
                                                   end_json("b", "y", second), more)}});
  return cat(links(registry, "a", "x"), " | ", links(registry, "b", "y"));
}

TEST(Links, LegacyFlagsDecideLabelAndDirection) {
  constexpr std::string_view kLabel = R"("relationshipLabel": "L",)";
  EXPECT_EQ(both_ends("", ""), "r:r OUT b.y | r:r IN a.x");
  EXPECT_EQ(both_ends("", "", R"("relationshipLabel": "",)"), "r:r OUT b.y | r:r IN a.x");
  EXPECT_EQ(both_ends("", "", kLabel), "L OUT b.y | L IN a.x");
  EXPECT_EQ(both_ends(kLegacy, ""), "__a.x OUT b.y legacy | __a.x IN a.x");
  EXPECT_EQ(both_ends("", kLegacy), "__b.y IN b.y | __b.y OUT a.x legacy");
  EXPECT_EQ(both_ends("", kLegacy, kLabel), "L IN b.y | L OUT a.x legacy");
  EXPECT_EQ(both_ends(kLegacy, kLegacy, kLabel), "L OUT b.y legacy | L IN a.x legacy");
  EXPECT_EQ(both_ends(kLegacy, kLegacy), "__a.x OUT b legacy | __b.y OUT a legacy");
}

TEST(Links, OnlyTheContainerOfACompositionOwns) {
  EXPECT_EQ(both_ends("", kContainer, kComposition), "r:r OUT b.y | r:r IN a.x owned");
  EXPECT_EQ(both_ends("", kContainer, R"("relationshipCategory": "AGGREGATION",)"),
            "r:r OUT b.y | r:r IN a.x");
}

TEST(Links, AnEndMakesUpAnAttribute) {
  const RegistryPtr registry = created(
      {.entities = {type_json("whole"), type_json("part"), subtype_json("screw", "part")},
       .relationships = {relationship_json("r", end_json("whole", "parts", cat(kSet, kContainer)),
                                           end_json("part", "whole"), kComposition)}});
  const Attribute& parts = *registry->require("whole").attribute("parts");
  EXPECT_EQ(parts.type->name, "array<part>");
  EXPECT_TRUE(parts.type->holds_references);
  EXPECT_TRUE(parts.def->is_optional && parts.def->owned_ref && !parts.declared);
  const Attribute& whole = *registry->require("screw").attribute("whole");
  EXPECT_FALSE(whole.def->is_optional);
  EXPECT_EQ(whole.declarer, registry->find("part"));
  EXPECT_EQ(whole.links[0].end, 1);
  EXPECT_EQ(registry->require("r").end_links[1].direction, graph::Direction::In);
}

TEST(Links, EqualEndsAreOneSymmetricAttribute) {
  const RegistryPtr registry =
      created({.entities = {type_json("t")},
               .relationships = {relationship_json("r", end_json("t", "peers", kSet),
                                                   end_json("t", "peers", cat(kSet, kLegacy)))}});
  EXPECT_EQ(links(registry, "t", "peers"), "__t.peers OUT t.peers symmetric");
}

TEST(Links, PlainReferencesAreLabelledByTheirDeclarer) {
  const RegistryPtr registry =
      created(Document{{type_json("t", cat(attribute_json("one", "t", kOwned), ',',
                                           attribute_json("by.key", "map<string,t>"), ',',
                                           attribute_json("ids", "array<objectid>"))),
                        subtype_json("sub", "t")}});
  EXPECT_EQ(links(registry, "sub", "one"), "__t.one OUT t owned");
  EXPECT_EQ(links(registry, "sub", "by.key"), "__by.key OUT t");
  EXPECT_EQ(links(registry, "sub", "ids"), "__t.ids OUT any");
  EXPECT_FALSE(registry->require("t").attribute("one")->is_relationship());
}

TEST(Links, OtherReferencesAreStoredInline) {
  const std::string reference = attribute_json("a", "t");
  const Change change = try_create(
      {.entities = {type_json("t", cat(attribute_json("soft", "array<t>", kSoft), ',',
                                       attribute_json("nested", "array<array<t>>")))},
       .relationships = {relationship_json("r", end_json("t", "x"), end_json("t", "y"),
                                           cat(R"("attributeDefs": [)", reference, "],"))},
       .structs = {type_json("s", reference)},
       .classifications = {type_json("c", reference)}});
  ASSERT_TRUE(change.problems.empty());
  EXPECT_TRUE(change.registry->require("t").attribute("soft")->soft_reference);
  EXPECT_EQ(links(change.registry, "t", "soft"), "");
  EXPECT_EQ(links(change.registry, "t", "nested"), "");
  for (const char* type : {"r", "s", "c"}) EXPECT_EQ(links(change.registry, type, "a"), "");
}

TEST(Links, AnEndReusesADeclaredAttributeFromItsTypeDown) {
  const RegistryPtr registry = created(
      {.entities = {type_json("base", attribute_json("x", "b", kOwned)), subtype_json("a", "base"),
                    subtype_json("leaf", "a"), subtype_json("sibling", "base"), type_json("b")},
       .relationships = {relationship_json("r", end_json("a", "x", kLegacy), end_json("b", "y"))}});
  EXPECT_EQ(links(registry, "leaf", "x"), "__base.x OUT b.y owned legacy");
  EXPECT_EQ(links(registry, "base", "x"), "__base.x OUT b owned");
  EXPECT_EQ(links(registry, "sibling", "x"), "__base.x OUT b owned");
  EXPECT_TRUE(registry->require("leaf").attribute("x")->declared);
  EXPECT_TRUE(registry->require("r").end_links[0].owned);
}

TEST(Links, ADeclaredChildOfACompositionStaysOptional) {
  const RegistryPtr registry =
      created({.entities = {type_json("a", attribute_json("x", "b")),
                            type_json("b", attribute_json("y", "a"))},
               .relationships = {relationship_json("r", end_json("a", "x", kContainer),
                                                   end_json("b", "y"), kComposition)}});
  EXPECT_EQ(links(registry, "a", "x"), "r:r OUT b.y owned legacy");
  EXPECT_TRUE(registry->require("b").attribute("y")->def->is_optional);
}

TEST(Links, EndsOfOneNameShareAnAttribute) {
  const RegistryPtr registry = created(
      {.entities = {type_json("base"), subtype_json("t", "base"), type_json("p"), type_json("q")},
       .relationships = {relationship_json("r2", end_json("t", "x"), end_json("p", "back")),
                         relationship_json("r1", end_json("q", "back"), end_json("base", "x"))}});
  EXPECT_EQ(links(registry, "t", "x"), "r:r1 IN q.back; r:r2 OUT p.back");
  EXPECT_EQ(registry->require("t").attribute("x")->type->name, "q");
}

TEST(Links, AppendingRelationshipsIsNotInherited) {
  const RegistryPtr registry = created(
      {.entities = {type_json("t",
                              attribute_json("m", "array<int>",
                                             R"("options": {"isAppendOnPartialUpdate": true},)"),
                              R"("options": {"appendRelationshipsOnPartialUpdate": ["x", "m"]},)"),
                    subtype_json("sub", "t")},
       .relationships = {relationship_json("r", end_json("t", "x", kSet), end_json("t", "y"))}});
  EXPECT_TRUE(registry->require("t").attribute("x")->always_appends);
  EXPECT_FALSE(registry->require("t").attribute("m")->always_appends);
  EXPECT_FALSE(registry->require("sub").attribute("x")->always_appends);
  EXPECT_TRUE(registry->require("sub").attribute("m")->appends_on_partial_update);
}

TEST(Links, AStoredValueHidesAnEndOfItsNameWithAWarning) {
  const auto clash = [](const std::string& base, const std::string& sub) {
    return try_create(
        {.entities = {type_json("a", base), subtype_json("sub", "a", sub),
                      subtype_json("leaf", "sub")},
         .relationships = {relationship_json("r", end_json("a", "x"), end_json("a", "y"))}});
  };
  const Change on_holder = clash(attribute_json("x", "int"), "");
  ASSERT_NE(on_holder.registry, nullptr);
  EXPECT_TRUE(only(on_holder.problems, 2, Code::BadRequest,
                   R"("x" of entity type "a" has the type "int" and hides the end)"));
  EXPECT_TRUE(on_holder.registry->require("leaf").attribute("x")->links.empty());

  const Change soft = clash(attribute_json("x", "a", kSoft), "");
  ASSERT_NE(soft.registry, nullptr);
  EXPECT_TRUE(only(soft.problems, 2, Code::BadRequest, "is a soft reference and hides the end"));

  const Change on_subtype = clash("", attribute_json("y", "string"));
  ASSERT_NE(on_subtype.registry, nullptr);
  EXPECT_TRUE(only(on_subtype.problems, 2, Code::BadRequest, R"("y" of entity type "sub")"));
  EXPECT_EQ(on_subtype.registry->require("a").attribute("y")->links.size(), 1U);
  EXPECT_TRUE(on_subtype.registry->require("leaf").attribute("y")->links.empty());
}

TEST(Links, EndsOfOneNameNeedOneCardinality) {
  EXPECT_TRUE(refused(
      try_create(
          {.entities = {type_json("a"), subtype_json("sub", "a"), type_json("b")},
           .relationships = {relationship_json("many", end_json("a", "x", kSet),
                                               end_json("b", "y")),
                             relationship_json("one", end_json("a", "x"), end_json("b", "z"))}}),
      2, Code::AttributeNameClash,
      R"(is SINGLE in relationship type "one" but a SET in relationship type "many")"));
}

TEST(Links, AnUncoveredReferenceIsWarnedOfOnlyWhenItsTypeIsSent) {
  const Change change = try_create(
      Document{{type_json("t", attribute_json("next", "array<t>")), subtype_json("sub", "t")}});
  ASSERT_TRUE(warned(change, R"({"type": "t", "name": "next", "isLegacyAttribute": true})"));
  EXPECT_EQ(change.problems[0].attribute, "next");
  EXPECT_TRUE(try_create(Document{{type_json("other")}}, *change.registry).problems.empty());
}

}  // namespace
}  // namespace metagraph::types
