#include "metagraph/search/text_query.h"

#include <algorithm>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/graph/values.h"
#include "metagraph/search/matches.h"

namespace metagraph::search {
namespace {

constexpr std::u32string_view kQuotes = U"“”„‟«»「」『』＂";

// Each word that may have a typo costs hundreds of lookups.
constexpr std::size_t kMostTypos = 4;
constexpr std::size_t kMostWordsWithTypos = 16;

struct Token {
  enum Kind : std::uint8_t { Bare, Quoted, And, Or, Not, Open, Close } kind;
  std::string text;

  bool starts_operand() const {
    return kind == Bare || kind == Quoted || kind == Not || kind == Open;
  }
  bool ends_operand() const { return kind == Bare || kind == Quoted || kind == Close; }
};

// Pasted text has curly quotes and spaces of many widths.
std::string with_plain_signs(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const char32_t code = pop_code_point(text);
    plain += is_blank(code) ? " " : kQuotes.find(code) != kQuotes.npos ? "\"" : utf8_of(code);
  }
  return plain;
}

std::size_t count_runs(std::string_view text) {
  FoldedText folded;
  const std::size_t letters = folded.assign(text).letters().size();
  std::size_t count = 0;
  for (std::size_t end = 0; end < letters; end = folded.run_at(end).end) ++count;
  return count;
}

// Takes text from the front, up to one of `ends`. An escaped sign leaves only its backslash,
// which parts words and means nothing else.
std::string take_until(std::string_view& rest, std::string_view ends) {
  std::string taken;
  while (!rest.empty() && ends.find(rest[0]) == ends.npos) {
    const bool is_escape = rest[0] == '\\' && rest.size() > 1 &&
                           std::string_view("\"()*? \\").find(rest[1]) != rest.npos;
    taken += rest[0];
    rest.remove_prefix(is_escape ? 2 : 1);
  }
  return taken;
}

std::vector<Token> split(std::string_view rest) {
  std::vector<Token> tokens;
  while (!rest.empty()) {
    const char c = rest[0];
    if (c == ' ') {
      rest.remove_prefix(1);
    } else if (c == '(' || c == ')') {
      tokens.push_back({c == '(' ? Token::Open : Token::Close});
      rest.remove_prefix(1);
    } else if (c == '"') {
      rest.remove_prefix(1);
      tokens.push_back({Token::Quoted, take_until(rest, "\"")});
      rest.remove_prefix(rest.empty() ? 0 : 1);
    } else if (c == '-' && rest.size() > 1 && rest[1] != '-' && rest[1] != ' ') {
      tokens.push_back({Token::Not, "-"});
      rest.remove_prefix(1);
    } else {
      std::string word = take_until(rest, " \"()");
      const Token::Kind kind = word == "AND"   ? Token::And
                               : word == "OR"  ? Token::Or
                               : word == "NOT" ? Token::Not
                                               : Token::Bare;
      tokens.push_back({kind, std::move(word)});
    }
  }
  // An operator that lacks an operand is a word. From the back, so that "NOT NOT" is one too.
  for (std::size_t i = tokens.size(); i-- > 0;) {
    Token& token = tokens[i];
    if (token.kind != Token::And && token.kind != Token::Or && token.kind != Token::Not) continue;
    if (i + 1 == tokens.size() || !tokens[i + 1].starts_operand() ||
        (token.kind != Token::Not && (i == 0 || !tokens[i - 1].ends_operand()))) {
      token.kind = Token::Bare;
    }
  }
  return tokens;
}

bool is_anywhere(catalog::Session& session, const Condition& condition) {
  bool found = false;
  for_each_match(session, condition, Depth::Listing, [&](const Subject&) {
    found = true;
    return false;
  });
  return found;
}

enum class Typos : std::uint8_t { None, InUnknownWords, InAllWords };

// A part that has no letters gives no condition.
class Parser {
 public:
  Parser(catalog::Session& session, std::string_view text, Typos typos)
      : session_(session), text_(text), typos_(typos), tokens_(split(with_plain_signs(text))) {}

  TextQuery run(Arena& arena) {
    AllOf all;
    for (; next_ < tokens_.size(); ++next_) add(all.parts, alternatives());  // Past a stray ")".
    AnyOf any;
    add(any.parts, joined(std::move(all)));
    // A name is found by its own text, whatever that means as a query.
    if (any.parts.empty() || std::ranges::any_of(tokens_, [](const Token& token) {
          return token.kind != Token::Bare || token.text.find_first_of("*?") != std::string::npos;
        })) {
      any.parts.push_back(named_so(arena));
    }
    return {*joined(std::move(any)), std::make_shared<Ranking>(text_, std::move(wanted_))};
  }

  std::size_t typo_count() const { return typo_count_; }

 private:
  using Part = std::optional<Condition>;

  static void add(std::vector<Condition>& parts, Part part) {
    if (part) parts.push_back(*std::move(part));
  }

  template <typename Group>
  static Part joined(Group group) {
    if (group.parts.empty()) return std::nullopt;
    return group.parts.size() == 1 ? std::move(group.parts[0]) : Condition(std::move(group));
  }

  bool take(Token::Kind kind) {
    const bool found = next_ < tokens_.size() && tokens_[next_].kind == kind;
    next_ += found ? 1 : 0;
    return found;
  }

  Part alternatives() {
    AnyOf any;
    do {
      AllOf all;
      while (take(Token::And) || (next_ < tokens_.size() && tokens_[next_].starts_operand())) {
        add(all.parts, operand());
      }
      add(any.parts, joined(std::move(all)));
    } while (take(Token::Or));
    return joined(std::move(any));
  }

  Part operand() {
    if (depth_++ > kMaxNesting) {
      throw Error(Code::SearchTooLong,
                  cat("the search text is nested more than ", kMaxNesting, " levels deep"));
    }
    Part part;
    if (take(Token::Not)) {
      is_negated_ = !is_negated_;
      if (Part negated = operand()) part = Not{inner(*std::move(negated))};
      is_negated_ = !is_negated_;
    } else if (take(Token::Open)) {
      part = alternatives();
      take(Token::Close);
    } else {
      part = term(tokens_.at(next_++));
    }
    --depth_;
    return part;
  }

  Part term(const Token& token) {
    const std::string_view text = token.text;
    if (token.kind == Token::Quoted) return mention(Phrase(text, {}));
    if (text.find_first_not_of('*') == text.npos) return AllOf{};
    const std::size_t wildcard = text.find_first_of("*?");
    if (wildcard != text.npos) return mention(Phrase(text, {.wildcards = true}));
    if (typos_ == Typos::None || is_negated_) return mention(Phrase(text, {.open_end = true}));

    FoldedText folded;
    const std::string_view letters = folded.assign(text).letters();
    AllOf words;
    for (FoldedText::Run run; run.end < letters.size();) {
      run = folded.run_at(run.end);
      add(words.parts, word_with_typo(folded, run));
    }
    return joined(std::move(words));
  }

  Part word_with_typo(const FoldedText& text, FoldedText::Run run) {
    const Phrase word(text.word(run.start, run.end), {.open_end = true});
    std::optional<Typo> typo = typo_count_ < kMostTypos ? Typo::of(text, run) : std::nullopt;
    if (typo && typos_ == Typos::InUnknownWords &&
        is_anywhere(session_, Mentions{std::make_shared<Mention>(session_, word, std::nullopt)})) {
      typo.reset();
    }
    typo_count_ += typo ? 1 : 0;
    return mention(word, std::move(typo));
  }

  Part mention(const Phrase& phrase, std::optional<Typo> typo = {}) {
    if (phrase.empty()) return std::nullopt;
    if (++term_count_ > kMostSearchTerms) {
      throw Error(Code::SearchTooLong,
                  cat("the search text has more than ", kMostSearchTerms, " terms"),
                  "Put a long passage in double quotes.");
    }
    const auto made = std::make_shared<const Mention>(session_, phrase, std::move(typo));
    if (!is_negated_) wanted_.push_back(made);
    return Mentions{made};
  }

  Condition named_so(Arena& arena) {
    std::string value;
    graph::put_string(value, text_);
    std::vector<const types::Type*> all;
    for (const types::Type& type : session_.types().all()) all.push_back(&type);
    auto& named = arena.make<std::pmr::vector<graph::VertexId>>(&arena);
    for (const char* attribute : {"name", "qualifiedName"}) {
      std::ranges::copy(catalog::entities_with(session_, all, attribute, value),
                        std::back_inserter(named));
    }
    std::ranges::sort(named);
    return Among{named};
  }

  catalog::Session& session_;
  std::string_view text_;
  Typos typos_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int depth_ = 0;
  bool is_negated_ = false;
  std::size_t term_count_ = 0;
  std::size_t typo_count_ = 0;
  std::vector<std::shared_ptr<const Mention>> wanted_;
};

}  // namespace

void check_search_text(std::string_view text) {
  if (text.size() > 3 * kLongestSearchText || utf16_length(text) > kLongestSearchText) {
    throw Error(Code::SearchTooLong,
                cat("the search text is longer than ", kLongestSearchText, " characters"));
  }
}

std::optional<TextQuery> parse_text(catalog::Session& session, std::string_view text,
                                    Arena& arena) {
  check_search_text(text);
  text = trimmed(text);
  if (text.empty()) return std::nullopt;
  return Parser(session, text, Typos::None).run(arena);
}

std::optional<TextQuery> parse_text_with_typos(catalog::Session& session, std::string_view text,
                                               Arena& arena) {
  check_search_text(text);
  if (count_runs(text) > kMostWordsWithTypos) return std::nullopt;
  // A word that no entity has is the likely mistake. But a mistake may also make another word.
  for (const Typos typos : {Typos::InUnknownWords, Typos::InAllWords}) {
    Parser parser(session, trimmed(text), typos);
    TextQuery query = parser.run(arena);
    if (parser.typo_count() > 0) return query;
  }
  return std::nullopt;
}

}  // namespace metagraph::search
