#include "metagraph/search/dsl_parser.h"

#include <gtest/gtest.h>

#include <map>

#include "expect_error.h"
#include "metagraph/base/text.h"

namespace metagraph::search::dsl {
namespace {

std::string shown(const Test& test) {
  std::string out;
  if (!test.parts.empty()) {
    for (const Test& part : test.parts) {
      out += cat(out.empty() ? "" : test.kind == Test::Kind::And ? " & " : " | ", shown(part));
    }
    return cat('(', out, ')');
  }
  const std::map<Operator, std::string> operators{
      {Operator::Equal, "="},        {Operator::NotEqual, "!="}, {Operator::Less, "<"},
      {Operator::LessOrEqual, "<="}, {Operator::Greater, ">"},   {Operator::GreaterOrEqual, ">="},
      {Operator::Like, "~"}};
  const std::map<Test::Kind, std::string> verbs{{Test::Kind::Compare, operators.at(test.op)},
                                                {Test::Kind::IsA, ":isa"},
                                                {Test::Kind::Has, ":has"},
                                                {Test::Kind::HasTerm, ":term"}};
  out = test.subject.text + verbs.at(test.kind);
  for (const Word& operand : test.operands) out += cat('{', operand.text, '}');
  return out;
}

std::string steps(std::string_view query, FirstSource first = FirstSource::InText) {
  std::string out;
  for (const Step& step : parse(query, first).steps) {
    if (!out.empty()) out += "; ";
    if (const auto* source = std::get_if<Source>(&step)) {
      out += source->name.text + (source->alias ? "@" + source->alias->text : "");
    } else {
      out += shown(std::get<Test>(step));
    }
  }
  return out;
}

std::string repeated(std::string_view text, int times) {
  std::string out;
  while (times-- > 0) out += text;
  return out;
}

TEST(DslParser, SourcesFollowEachOtherWithOrWithoutCommas) {
  EXPECT_EQ(steps("from db"), "db");
  EXPECT_EQ(steps("db as d tables as t, columns"), "db@d; tables@t; columns");
  EXPECT_EQ(steps("`Log Data` from db, where a = 1"), "Log Data; db; a={1}");
}

TEST(DslParser, WhereIsOptional) {
  EXPECT_EQ(steps("t where a = 1"), "t; a={1}");
  EXPECT_EQ(steps("t a = 1"), "t; a={1}");
  EXPECT_EQ(steps("t (a = 1) columns b = 2"), "t; a={1}; columns; b={2}");
  EXPECT_EQ(steps("from t isa PII"), "t:isa{PII}");
  EXPECT_EQ(steps("t t is PII"), "t; t:isa{PII}");
  EXPECT_EQ(steps("t hasTerm 'a@b' where t has name"), "t:term{a@b}; t:has{name}");
  EXPECT_EQ(steps("t as x isa PII and has name"), "t@x; (:isa{PII} & :has{name})");
}

TEST(DslParser, AGivenSourceLetsTheTextBeginAnywhere) {
  EXPECT_EQ(steps("", FirstSource::Given), "");
  EXPECT_EQ(steps("where a = 1", FirstSource::Given), "a={1}");
  EXPECT_EQ(parse("select a", FirstSource::Given).items.size(), 1U);
  EXPECT_ERROR(parse(""), Code::DslSyntax, "expected a type or a tag");
  EXPECT_ERROR(parse("where a = 1"), Code::DslSyntax, "expected a type or a tag");
}

TEST(DslParser, AndAndOrGroupFromTheLeft) {
  EXPECT_EQ(steps("t a=1 or b=2 and c=3"), "t; ((a={1} | b={2}) & c={3})");
  EXPECT_EQ(steps("t a=1 and b=2 or c=3 or d=4"), "t; ((a={1} & b={2}) | c={3} | d={4})");
  EXPECT_EQ(steps("t a=1 or (b=2 and ((c=3)))"), "t; (a={1} | (b={2} & c={3}))");
}

TEST(DslParser, KeywordsIgnoreCaseAndOperatorsHaveTwoSpellings) {
  EXPECT_EQ(steps("FROM T WHERE a LT 1 AND a lte 2 And a Gt 3 and a gte 4 and a EQ 5 and a neq 6"),
            steps("T a<1 and a<=2 and a>3 and a>=4 and a=5 and a!=6"));
  EXPECT_EQ(steps("T isA X or T HASTERM y or n LIKE\"z*\""), "(T:isa{X} | T:term{y} | n~{z*})");
}

TEST(DslParser, ReadsValues) {
  EXPECT_EQ(steps("t a = [1, -2.5e+3, +4E2, true, bare.word, '', `limit`]"),
            "t; a={1}{-2.5e+3}{+4E2}{true}{bare.word}{}{limit}");
  EXPECT_EQ(steps(R"(t a = ["it's", 'say "x"', 'it''s', 'c:\', "-- /* ;"])"),
            R"(t; a={it's}{say "x"}{it's}{c:\}{-- /* ;})");
}

TEST(DslParser, NamesMayBeQuotedInPartsAndHoldKeywords) {
  EXPECT_EQ(steps("t `Log Data`.level = 1 and t.desc = 2 and count = 3 and limits = 4"),
            "t; (Log Data.level={1} & t.desc={2} & count={3} & limits={4})");
}

TEST(DslParser, SkipsComments) {
  EXPECT_EQ(steps("t -- where b = 2\n/* or\nthis */ a = 1 /* to the end"), "t; a={1}");
}

TEST(DslParser, ReadsTheClosingClauses) {
  const Syntax syntax = parse(
      "t groupby (t.a) select t.a, COUNT ( ), min('b'), sum(c) as 'sum', `x y` "
      "orderby (b) DESC LIMIT 5 OFFSET 2");
  EXPECT_EQ(syntax.group->text, "t.a");
  std::string labels;
  for (const Item& item : syntax.items) labels += item.label + ";";
  EXPECT_EQ(labels, "t.a;COUNT();min('b');sum;x y;");
  EXPECT_EQ(syntax.items[2].aggregate, Aggregate::Min);
  EXPECT_EQ(syntax.items[2].name.text, "b");
  EXPECT_EQ(syntax.order->name.text, "b");
  EXPECT_TRUE(syntax.descending);
  EXPECT_EQ(syntax.window->limit, 5);
  EXPECT_EQ(syntax.window->offset, 2);
}

TEST(DslParser, SaysWhatWasExpectedWhere) {
  EXPECT_ERROR(parse("t\nwhere é = 1"), Code::DslSyntax,
               R"(line 2, column 7 of the query, at "é = 1")");
  EXPECT_ERROR(parse("t where a = 'éé' and"), Code::DslSyntax,
               R"(column 21 of the query, after "t where a = 'éé' and": expected a condition)");
  EXPECT_ERROR(parse("t where (a = 1 limit 2"), Code::DslSyntax,
               R"x(at "limit 2": expected "and", "or" or ")")x");
  EXPECT_ERROR(parse("t where a = 'x"), Code::DslSyntax, "column 13 of the query, at \"'x\"");
  EXPECT_ERROR(parse("t where a in [1]"), Code::DslSyntax, "write = [a, b]");
  EXPECT_ERROR(parse("t where a < [1, 2]"), Code::DslSyntax, "expected a value");
  EXPECT_ERROR(parse("t order by a"), Code::DslSyntax, "one word");
  EXPECT_ERROR(parse("t where a = 1x"), Code::DslSyntax, "expected a number");
  EXPECT_ERROR(parse("t hasTerm a@b"), Code::DslSyntax, "in quotes");
}

TEST(DslParser, ClausesHaveAFixedOrder) {
  for (const char* query : {"t orderby a orderby b", "t orderby a select b",
                            "t select a groupby(a)", "t offset 1", "t limit 1 where a = 1"}) {
    EXPECT_ERROR(parse(query), Code::DslSyntax, "The clauses come in the order") << query;
  }
  for (const char* query : {"t limit -1", "t limit 1.5", "t limit '1'", "t limit 1 offset",
                            "t limit 99999999999999999999"}) {
    EXPECT_ERROR(parse(query), Code::DslSyntax, "expected a whole number") << query;
  }
}

TEST(DslParser, RefusesArithmetic) {
  for (const char* query : {"t a + 1 = 2", "t where a = 1 + 2", "t where a = 3 -1",
                            "t where a = (1) * 2", "t where a > 2020-01-01", "t select a / 2",
                            "t select sum(a * b)", "t select count() + 1"}) {
    EXPECT_ERROR(parse(query), Code::DslSyntax, "arithmetic is not supported") << query;
  }
}

TEST(DslParser, BoundsLengthAndNesting) {
  EXPECT_EQ(steps("t" + repeated(" ", kMaxLength - 1)), "t");
  EXPECT_ERROR(parse("t" + repeated(" ", kMaxLength)), Code::SearchTooLong, "may have 100000");
  const auto nested = [](int n) { return cat("t ", repeated("(", n), "a=1", repeated(")", n)); };
  EXPECT_EQ(steps(nested(kMaxLevels)), "t; a={1}");
  EXPECT_ERROR(parse(nested(40'000)), Code::DslTooComplex, "more than 50 levels");
  EXPECT_ERROR(parse("t a=1" + repeated(" or a=1 and a=1", 5000)), Code::DslTooComplex, "levels");
  const std::string chain = "t a=1" + repeated(" or a=1", 10'000);
  EXPECT_EQ(std::get<dsl::Test>(parse(chain).steps[1]).parts.size(), 10'001U);
}

}  // namespace
}  // namespace metagraph::search::dsl
