#include "metagraph/search/dsl_parser.h"

#include <algorithm>
#include <array>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json.h"
#include "metagraph/base/text.h"

namespace metagraph::search::dsl {
namespace {

using Kind = Token::Kind;

// The functions and the truth values are missing, since where they stand tells them from names.
constexpr auto kReserved = std::to_array<std::string_view>(
    {"and", "as",  "asc",     "desc", "eq",      "from",   "groupby", "gt",
     "gte", "has", "hasTerm", "is",   "isa",     "like",   "limit",   "lt",
     "lte", "neq", "offset",  "or",   "orderby", "select", "where"});

template <typename Meaning>
struct Spelling {
  std::string_view text;
  Meaning meaning;
};

constexpr auto kOperators = std::to_array<Spelling<Operator>>({{"=", Operator::Equal},
                                                               {"eq", Operator::Equal},
                                                               {"!=", Operator::NotEqual},
                                                               {"neq", Operator::NotEqual},
                                                               {"<", Operator::Less},
                                                               {"lt", Operator::Less},
                                                               {"<=", Operator::LessOrEqual},
                                                               {"lte", Operator::LessOrEqual},
                                                               {">", Operator::Greater},
                                                               {"gt", Operator::Greater},
                                                               {">=", Operator::GreaterOrEqual},
                                                               {"gte", Operator::GreaterOrEqual},
                                                               {"like", Operator::Like}});

constexpr auto kVerbs = std::to_array<Spelling<Test::Kind>>({{"isa", Test::Kind::IsA},
                                                             {"is", Test::Kind::IsA},
                                                             {"has", Test::Kind::Has},
                                                             {"hasTerm", Test::Kind::HasTerm}});

constexpr auto kAggregates = std::to_array<Spelling<Aggregate>>({{"count", Aggregate::Count},
                                                                 {"min", Aggregate::Min},
                                                                 {"max", Aggregate::Max},
                                                                 {"sum", Aggregate::Sum}});

bool spells(const Token& token, std::string_view text) {
  return (token.kind == Kind::Word || token.kind == Kind::Symbol) &&
         equal_ignoring_case(token.text, text);
}

template <typename Meaning, std::size_t Size>
std::optional<Meaning> meaning_of(const Token& token,
                                  const std::array<Spelling<Meaning>, Size>& spellings) {
  for (const auto& [text, meaning] : spellings) {
    if (spells(token, text)) return meaning;
  }
  return std::nullopt;
}

bool is_reserved(const Token& token) {
  return std::ranges::any_of(kReserved, [&](std::string_view word) { return spells(token, word); });
}

bool is_name(const Token& token) {
  return token.kind == Kind::Quoted || (token.kind == Kind::Word && !is_reserved(token));
}

bool is_arithmetic(const Token& token) {
  return (token.kind == Kind::Symbol || token.kind == Kind::Number) &&
         std::string_view("+-*/").find(token.text.front()) != std::string_view::npos;
}

class Parser {
 public:
  explicit Parser(std::string_view query) : tokens_(tokens_of(query)) {}

  Syntax query(FirstSource first) {
    Syntax out;
    for (bool is_needed = first == FirstSource::InText; step(out.steps, is_needed);) {
      is_needed = take(",");
    }
    if (take("groupby")) out.group = enclosed([&] { return name("an attribute"); });
    if (take("select")) {
      do {
        out.items.push_back(item());
        if (take("as")) out.items.back().label = name("a label").text;
      } while (take(","));
    }
    if (take("orderby")) {
      out.order = enclosed([&] { return item(); });
      out.descending = !take("asc") && take("desc");
    }
    if (take("limit")) {
      out.window = Window{.limit = whole_number()};
      if (take("offset")) out.window->offset = whole_number();
    }
    if (peek().kind != Kind::End) fail_expecting("the end");
    return out;
  }

 private:
  const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }

  Word advance() {
    checkpoint();
    tried_.clear();
    const Token& token = tokens_[next_++];
    return {token.text, token.at};
  }

  bool take(std::string_view text) {
    if (!spells(peek(), text)) {
      tried_.push_back(in_quotes(text));
      return false;
    }
    advance();
    return true;
  }

  void require(std::string_view text) {
    if (!spells(peek(), text)) fail_expecting(in_quotes(text));
    operand();
  }

  // Lists all that could have stood here, ending with `last`.
  [[noreturn]] void fail_expecting(std::string_view last, std::string hint = {}) const {
    std::string others;
    for (const std::string& each : tried_) others += cat(others.empty() ? "" : ", ", each);
    if (hint.empty() && is_reserved(peek())) {
      hint =
          "The clauses come in the order groupby, select, orderby, limit, offset. "
          "To use a keyword as a name or value, put it in quotes.";
    }
    peek().at.fail(Code::DslSyntax, cat("expected ", others, others.empty() ? "" : " or ", last),
                   std::move(hint));
  }

  // Takes the last token of something that has a value.
  Word operand() {
    Word word = advance();
    if (is_arithmetic(peek())) {
      peek().at.fail(Code::DslSyntax, "arithmetic is not supported",
                     "Write the result instead. Put dates, and text with such signs, in quotes.");
    }
    return word;
  }

  Word name(std::string_view what) {
    if (!is_name(peek()) || peek().text.empty()) fail_expecting(what);
    return operand();
  }

  Word value() {
    if (!is_name(peek()) && peek().kind != Kind::Number) fail_expecting("a value");
    return operand();
  }

  std::int64_t whole_number() {
    const std::optional<std::int64_t> number = json::Value::number(peek().text).integer();
    if (peek().kind != Kind::Number || !number || *number < 0) {
      fail_expecting("a whole number that is not negative");
    }
    operand();
    return *number;
  }

  // What `read` reads, in any number of parentheses.
  template <typename Read>
  std::invoke_result_t<Read> enclosed(Read read) {
    std::size_t open = 0;
    for (; spells(peek(), "("); ++open) advance();
    auto result = read();
    for (; open > 0; --open) require(")");
    return result;
  }

  bool starts_test() const {
    return spells(peek(), "(") || meaning_of(peek(), kVerbs) ||
           (is_name(peek()) && (meaning_of(peek(1), kOperators) || meaning_of(peek(1), kVerbs)));
  }

  bool step(std::vector<Step>& steps, bool is_needed) {
    for (const std::string_view clause : {"order", "group"}) {
      if (!spells(peek(), clause) || !spells(peek(1), "by")) continue;
      peek().at.fail(Code::DslSyntax, cat("expected \"", clause, "by\", which is one word"));
    }
    const bool has_from = spells(peek(), "from");
    if (has_from) advance();
    const bool lacks_source = has_from || (is_needed && steps.empty());
    if ((!lacks_source && take("where")) || starts_test()) {
      steps.emplace_back(condition(0));
    } else if (has_from || is_needed || is_name(peek())) {
      Source source{name(lacks_source ? "a type or a tag" : "a source")};
      if (take("as")) source.alias = name("an alias");
      steps.emplace_back(std::move(source));
    } else {
      return false;
    }
    return true;
  }

  void check_levels(int levels) const {
    if (levels <= kMaxLevels) return;
    peek().at.fail(Code::DslTooComplex, cat("the condition has more than ", kMaxLevels, " levels"),
                   R"(Parentheses make a level, and so does each change between "and" and "or".)");
  }

  Test condition(int depth) {
    check_levels(depth);
    Test all = test(depth);
    for (;;) {
      const bool is_and = take("and");
      if (!is_and && !take("or")) return all;
      const Test::Kind kind = is_and ? Test::Kind::And : Test::Kind::Or;
      if (all.kind != kind) {
        Test outer{.kind = kind, .levels = all.levels + 1};
        outer.parts.push_back(std::move(all));
        all = std::move(outer);
      }
      Test part = test(depth);
      all.levels = std::max(all.levels, part.levels + 1);
      check_levels(all.levels);
      all.parts.push_back(std::move(part));
    }
  }

  Test test(int depth) {
    if (spells(peek(), "(")) {
      advance();
      Test inside = condition(depth + 1);
      require(")");
      return inside;
    }
    Test out{.kind = Test::Kind::Compare, .subject = {{}, peek().at}};
    if (!meaning_of(peek(), kVerbs)) out.subject = name("a condition");
    if (const std::optional<Test::Kind> verb = meaning_of(peek(), kVerbs)) {
      advance();
      out.kind = *verb;
      out.operands.push_back(enclosed([&] {
        return name(verb == Test::Kind::IsA   ? "a tag"
                    : verb == Test::Kind::Has ? "an attribute"
                                              : "a term");
      }));
    } else {
      comparison(out);
    }
    return out;
  }

  void comparison(Test& out) {
    const std::optional<Operator> op = meaning_of(peek(), kOperators);
    if (!op) {
      fail_expecting(R"(=, !=, <, <=, >, >=, "like", "isa", "has" or "hasTerm")",
                     spells(peek(), "in") ? "For one of several values, write = [a, b]."
                     : equal_ignoring_case(out.subject.text, "not") ? R"(There is no "not".)"
                                                                    : "");
    }
    advance();
    out.op = *op;
    const bool takes_list =
        op == Operator::Equal || op == Operator::NotEqual || op == Operator::Like;
    if (!takes_list || !take("[")) {
      out.operands.push_back(enclosed([&] { return value(); }));
      return;
    }
    do {
      out.operands.push_back(value());
    } while (take(","));
    require("]");
  }

  Item item() {
    const std::size_t first = next_;
    Item out{.name = {{}, peek().at}};
    const std::optional<Aggregate> aggregate = meaning_of(peek(), kAggregates);
    if (aggregate && spells(peek(1), "(")) {
      advance();
      advance();
      out.aggregate = *aggregate;
      if (aggregate != Aggregate::Count) out.name = name("an attribute");
      require(")");
    } else {
      out.name = enclosed([&] { return name("an attribute or an aggregate"); });
    }
    if (next_ == first + 1) {
      out.label = out.name.text;
    } else {
      for (std::size_t i = first; i < next_; ++i) out.label += tokens_[i].spelling;
    }
    return out;
  }

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  std::vector<std::string> tried_;  // At the next token, in vain.
};

}  // namespace

Syntax parse(std::string_view query, FirstSource first) { return Parser(query).query(first); }

}  // namespace metagraph::search::dsl
