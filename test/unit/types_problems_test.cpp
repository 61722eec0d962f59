// Definitions that are refused, and the limits on their size.
#include "expect_error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/types/limits.h"
#include "types_support.h"

namespace metagraph::types {
namespace {

Change with_attribute(std::string_view type, std::string_view more = "") {
  return try_create({.entities = {type_json("t", attribute_json("a", type, more)),
                                  type_json("target", attribute_json("n", "int"))},
                     .classifications = {type_json("tag")}});
}

Change with_ends(std::string_view first, std::string_view second, std::string_view more = "") {
  return try_create({.entities = {type_json("t")},
                     .relationships = {relationship_json("r", end_json("t", "x", first),
                                                         end_json("t", "y", second), more)}});
}

Change with_business_attribute(const std::string& attribute) {
  return try_create({.entities = {type_json("table")},
                     .structs = {type_json("s", attribute_json("n", "int"))},
                     .business = {type_json("b", attribute)}});
}

std::string inverse(std::string_view name) {
  return cat(R"("constraints": [{"type": "inverseRef", "params": {"attribute": ")", name,
             R"("}}],)");
}

// Each is a subtype of the one before.
TypeDefs chain(std::size_t length) {
  TypeDefs defs(length);
  for (std::size_t i = 0; i < length; ++i) {
    defs[i].name = cat('t', i);
    if (i > 0) defs[i].super_types = {defs[i - 1].name};
  }
  return defs;
}

Change try_defs(TypeDefs defs) { return create_types(Registry(), std::move(defs), test_author()); }

std::string nested_arrays(std::size_t depth) {
  std::string name;
  for (std::size_t i = 0; i < depth; ++i) name += "array<";
  return cat(name, "int", std::string(depth, '>'));
}

TEST(Problems, TypeNamesFollowAPattern) {
  for (const char* name : {"a", "A b_9", "__hidden", "Name"}) {
    EXPECT_NE(try_create(Document{{type_json(name)}}).registry, nullptr) << name;
  }
  for (const char* name : {"", "9a", "_a", "__", "a.b", "é", "array<a>"}) {
    EXPECT_TRUE(refused(try_create(Document{{type_json(name)}}), 1, Code::InvalidTypeName, name));
  }
  for (const char* name : {"description", "servicetype", "string", "objectid"}) {
    EXPECT_TRUE(refused(try_create(Document{{type_json(name)}}), 1, Code::ReservedTypeName, name));
  }
  EXPECT_NE(try_create({.classifications = {type_json("机密.high")}}).registry, nullptr);
  EXPECT_TRUE(refused(try_create({.classifications = {type_json("__tag")}}), 1,
                      Code::InvalidTypeName, "dots"));
}

TEST(Problems, AnUnknownTypeGetsTheNearestName) {
  for (const auto& [name, words] :
       {std::pair{"strng", R"(attribute "a" of entity type "t" uses the type "strng")"},
        {"String", R"(Did you mean "string"?)"},
        {"array<targt>", R"(Did you mean "target"?)"},
        {"map<string, int>", R"(" int", which does not exist HINT: Did you mean "int"?)"},
        {"map<string>", R"("map<string>")"},
        {"array<int", R"("array<int")"},
        {"array<>", R"("", which does not exist)"}}) {
    EXPECT_TRUE(refused(with_attribute(name, kOwned), 1, Code::UnresolvedTypeName, words));
  }
}

TEST(Problems, AttributesMustSuitTheirTypes) {
  EXPECT_TRUE(refused(with_attribute("int", kSet), 1, Code::CardinalityNeedsArray, "array<int>"));
  EXPECT_TRUE(refused(with_attribute("array<tag>"), 1, Code::InvalidAttributeType, R"("tag")"));
  EXPECT_TRUE(refused(with_attribute("int", kOwned), 1, Code::OwnedOnNonReference, R"("int")"));
  EXPECT_TRUE(refused(with_attribute("int", inverse("n")), 1, Code::InverseOnNonReference, "int"));
  const auto inverse_problem = [](std::string_view name) {
    return with_attribute("target", inverse(name)).problems.at(0).code;
  };
  EXPECT_EQ(inverse_problem(""), Code::ConstraintParameterMissing);
  EXPECT_EQ(inverse_problem("a"), Code::InverseAttributeMissing);
  EXPECT_EQ(inverse_problem("n"), Code::InverseNotReference);
}

TEST(Problems, DefinitionsMustBeComplete) {
  const auto incomplete = [](const Document& document, std::string_view words) {
    return refused(try_create(document), 1, Code::IncompleteDefinition, words);
  };
  EXPECT_TRUE(incomplete({{type_json("t", attribute_json("", "int"))}}, "without a name"));
  EXPECT_TRUE(incomplete({{type_json("t", attribute_json("a", ""))}}, "has no typeName"));
  EXPECT_TRUE(incomplete({.enums = {R"({"name": "e"})"}}, "no elementDefs"));
  EXPECT_TRUE(
      incomplete({.enums = {R"({"name": "e", "elementDefs": [{"ordinal": 1}]})"}}, "value"));
  EXPECT_TRUE(
      incomplete({.enums = {R"({"name": "e", "elementDefs": [{"value": "X"}]})"}}, "ordinal"));
  EXPECT_TRUE(incomplete(
      {{type_json("t")}, {relationship_json("r", end_json("t", "x"), "null", kComposition)}},
      "has no endDef2"));
  EXPECT_TRUE(incomplete(
      {{type_json("t")}, {relationship_json("r", end_json("t", ""), end_json("t", "y"))}},
      "has no name in endDef1"));
  EXPECT_TRUE(
      refused(try_create({.structs = {type_json("s")}}), 1, Code::BadRequest, "no attributeDefs"));
}

TEST(Problems, RelationshipsMustSuitTheirCategory) {
  EXPECT_TRUE(refused(with_ends(R"("cardinality": "LIST",)", ""), 1, Code::ListOnRelationshipEnd,
                      "endDef1"));
  EXPECT_TRUE(refused(with_ends(kContainer, kContainer), 1, Code::TwoContainers, R"("r")"));
  EXPECT_TRUE(refused(with_ends("", kContainer), 1, Code::ContainerInAssociation, R"("r")"));
  EXPECT_TRUE(
      refused(with_ends("", "", kComposition), 1, Code::CompositionWithoutContainer, R"("r")"));
  EXPECT_TRUE(refused(with_ends("", "", R"("relationshipCategory": "AGGREGATION",)"), 1,
                      Code::AggregationWithoutContainer, R"("r")"));
  EXPECT_TRUE(refused(with_ends(kSet, kContainer, kComposition), 1,
                      Code::CompositionWithManyParents, R"("x")"));
}

TEST(Problems, ABrokenEndLeavesNoWarningAtTheOther) {
  const auto with_far_end = [](std::string_view type) {
    return try_create({{type_json("table", attribute_json("x", "table"))},
                       {relationship_json("r", end_json("table", "x"), end_json(type, "y"))}});
  };
  EXPECT_TRUE(
      refused(with_far_end("tabel"), 1, Code::UnresolvedTypeName, R"(Did you mean "table"?)"));
  EXPECT_TRUE(refused(with_far_end("string"), 1, Code::EndTypeNotEntity, "not an entity type"));
}

TEST(Problems, BusinessAttributesAreRestricted) {
  const auto check = [](const std::string& attribute, Code code, std::string_view words) {
    return refused(with_business_attribute(attribute), 1, code, words);
  };
  EXPECT_TRUE(check(attribute_json("a", "array<s>"), Code::InvalidBusinessAttribute, "array<s>"));
  EXPECT_TRUE(check(attribute_json("a", "table"), Code::InvalidBusinessAttribute, "table"));
  EXPECT_TRUE(
      check(attribute_json("a", "array<string>"), Code::IncompleteDefinition, "maxStrLength"));
  EXPECT_TRUE(check(attribute_json("a", "strin"), Code::UnresolvedTypeName, "strin"));
  EXPECT_TRUE(check(attribute_json("a-b", "int"), Code::InvalidAttributeName, "a-b"));
  EXPECT_TRUE(check(attribute_json("a", "int", R"("options": {"applicableEntityTypes": "table"},)"),
                    Code::BadRequest, "JSON list"));
  EXPECT_TRUE(
      check(attribute_json("a", "int", R"("options": {"applicableEntityTypes": ["tabl"]},)"),
            Code::UnresolvedTypeName, R"(Did you mean "table"?)"));
}

TEST(Problems, SupertypesMustExistInTheSameCategoryWithoutACycle) {
  EXPECT_TRUE(refused(try_create(Document{{type_json("Asset"), subtype_json("t", "asset")}}), 1,
                      Code::UnresolvedTypeName, R"(Did you mean "Asset"?)"));
  EXPECT_TRUE(refused(
      try_create({.entities = {subtype_json("t", "tag")}, .classifications = {type_json("tag")}}),
      1, Code::IncompatibleSupertype, R"("tag", which is not an entity type)"));
  EXPECT_TRUE(refused(try_create(Document{{subtype_json("t", "t")}}), 1, Code::SupertypeCycle,
                      "its own supertype"));
  EXPECT_TRUE(refused(try_create(Document{{subtype_json("a", "b", attribute_json("x", "int")),
                                           subtype_json("b", "c"), subtype_json("c", "a"),
                                           subtype_json("below", "c")}}),
                      1, Code::SupertypeCycle, R"("c" has the supertype "a")"));
}

TEST(Problems, AnAttributeClashIsReportedWhereItArises) {
  const std::string x = attribute_json("x", "int");
  EXPECT_TRUE(refused(
      try_create(Document{{type_json("p", x), subtype_json("c", "p", x), subtype_json("a", "c")}}),
      1, Code::AttributeNameClash, R"(type "c" is declared by both "p" and "c")"));
  EXPECT_TRUE(refused(try_create(Document{{type_json("p", x), type_json("q", x),
                                           type_json("c", "", R"("superTypes": ["p", "q"],)"),
                                           type_json("d", "", R"("superTypes": ["q", "c"],)")}}),
                      1, Code::AttributeNameClash, R"(attribute "x" of entity type "c")"));
}

TEST(Problems, AllAreListedAtOnceByPhase) {
  const Change change = try_create(
      {.entities = {type_json(
                        "a", cat(attribute_json("typo", "nt"), ',', attribute_json("x", "int"), ',',
                                 attribute_json("plain", "a"))),
                    subtype_json("b", "missing"), type_json("bad!")},
       .relationships = {relationship_json("r", end_json("a", "x"), end_json("a", "typo"))},
       .classifications = {type_json("c", "", R"("entityTypes": ["nothing"],)")}});
  std::vector<std::string> found;
  for (const Problem& problem : change.problems) {
    found.push_back(cat(problem.phase,
                        problem.severity == Severity::Error ? " error " : " warning ",
                        problem.type_name, '.', problem.attribute));
  }
  EXPECT_EQ(found, (std::vector<std::string>{"1 error bad!.", "1 error a.typo", "1 error b.",
                                             "2 warning a.x", "3 warning a.plain", "3 error c."}));
}

TEST(Problems, TheFirstErrorOfTheEarliestPhaseIsThrown) {
  const Problems problems{{.phase = 1, .severity = Severity::Warning, .message = "warning"},
                          {.phase = 3, .message = "late"},
                          {.phase = 2, .code = Code::TypeExists, .message = "first", .hint = "Do."},
                          {.phase = 2, .message = "second"}};
  EXPECT_ERROR(throw_first_error(problems), Code::TypeExists, "first HINT: Do.");
  EXPECT_NO_THROW(throw_first_error({problems[0]}));
}

TEST(TypeLimits, Names) {
  const std::string longest(kMaxNameLength, 'n');
  EXPECT_NE(try_create(Document{{type_json(longest, attribute_json(longest, "int"))}}).registry,
            nullptr);
  EXPECT_TRUE(refused(try_create(Document{{type_json(longest + "n")}}), 1, Code::LimitExceeded,
                      "1001 bytes"));
  EXPECT_TRUE(refused(try_create(Document{{type_json("t", attribute_json(longest + "n", "int"))}}),
                      1, Code::LimitExceeded, "1001 bytes"));
}

TEST(TypeLimits, Nesting) {
  EXPECT_NE(with_attribute(nested_arrays(kMaxCollectionNesting)).registry, nullptr);
  for (const std::size_t depth : {kMaxCollectionNesting + 1, std::size_t{100'000}}) {
    EXPECT_TRUE(refused(with_attribute(nested_arrays(depth)), 1, Code::LimitExceeded, "nests"));
  }
}

TEST(TypeLimits, Depth) {
  EXPECT_NE(try_defs(chain(kMaxInheritanceDepth + 1)).registry, nullptr);
  EXPECT_TRUE(
      refused(try_defs(chain(5'000)), 1, Code::LimitExceeded, R"("t101" has more than 100)"));
}

TEST(TypeLimits, NumberOfTypes) {
  Problems problems;
  EXPECT_EQ(Registry::resolve(TypeDefs(kMaxTypes + 1), {}, problems), nullptr);
  EXPECT_TRUE(only(problems, 1, Code::LimitExceeded, "50001 types"));
}

TEST(TypeLimits, InheritedEntries) {
  TypeDefs defs = chain(1'100);
  for (std::size_t i = 1; i < defs.size(); ++i) {
    defs[0].attributes.push_back({.name = cat('a', i), .type_name = "int"});
    defs[i].super_types = {"t0"};
  }
  EXPECT_TRUE(refused(try_defs(defs), 1, Code::LimitExceeded, "counting inherited ones"));
}

TEST(TypeLimits, TemplatesThatDoubleEachOther) {
  TypeDefs defs = chain(1);
  for (int i = 0; i < 64; ++i) {
    defs[0].attributes.push_back({.name = cat('a', i), .type_name = "string"});
    if (i > 0) defs[0].options[cat("dynAttribute:a", i)] = cat("{a", i - 1, "}{a", i - 1, '}');
  }
  EXPECT_TRUE(refused(try_defs(defs), 3, Code::LimitExceeded, "inserts more than"));
}

TEST(TypeLimits, ErrorsListed) {
  TypeDefs defs = chain(1);
  defs[0].attributes.resize(2 * kMaxErrors);
  const Problems problems = try_defs(defs).problems;
  EXPECT_EQ(problems.size(), kMaxErrors + 1);
  EXPECT_EQ(problems.back().code, Code::LimitExceeded);
}

TEST(TypeLimits, ResolvingCanBeCancelled) {
  Problems problems;
  set_checkpoint_handler([] { throw Error(Code::LimitExceeded, "cancelled"); });
  EXPECT_ERROR(Registry::resolve(chain(3), {}, problems), Code::LimitExceeded, "cancelled");
  set_checkpoint_handler(nullptr);
}

}  // namespace
}  // namespace metagraph::types
