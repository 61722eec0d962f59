#include "metagraph/search/dsl_lexer.h"

#include <algorithm>

#include "metagraph/base/ascii.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::search::dsl {
namespace {

constexpr std::size_t kExcerptLength = 30;

bool starts_name(char c) { return ascii::is_letter(c) || c == '_'; }
bool is_quote(char c) { return c == '"' || c == '\'' || c == '`'; }

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) pop_code_point(text);
  return count;
}

std::string_view without_first(std::string_view text, std::size_t characters) {
  for (; characters > 0 && !text.empty(); --characters) pop_code_point(text);
  return text;
}

std::string excerpt_from(std::string_view text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  const std::size_t cut = without_first(line, kExcerptLength).size();
  return cat(line.substr(0, line.size() - cut), cut > 0 ? "..." : "");
}

std::string excerpt_up_to(std::string_view text) {
  text = trimmed(text);
  const std::string_view line = text.substr(text.find_last_of("\r\n") + 1);
  const std::size_t cut = std::max(count_characters(line), kExcerptLength) - kExcerptLength;
  return cat(cut > 0 ? "..." : "", without_first(line, cut));
}

class Lexer {
 public:
  explicit Lexer(std::string_view query) : query_(query) {}

  Token next() {
    skip_blanks_and_comments();
    Token token{.at = here()};
    if (offset_ == query_.size()) return token;
    if (starts_name(peek()) || is_quote(peek())) {
      read_name(token);
    } else {
      token.kind = skip_number() ? Token::Kind::Number : Token::Kind::Symbol;
      if (token.kind == Token::Kind::Symbol) skip_symbol();
      token.text = since(token.at);
    }
    token.spelling = since(token.at);
    return token;
  }

 private:
  Position here() const { return {query_, offset_}; }
  std::string_view since(const Position& start) const {
    return query_.substr(start.offset, offset_ - start.offset);
  }
  char peek(std::size_t ahead = 0) const {
    return offset_ + ahead < query_.size() ? query_[offset_ + ahead] : '\0';
  }
  bool skip(std::string_view text) {
    if (!query_.substr(offset_).starts_with(text)) return false;
    offset_ += text.size();
    return true;
  }
  void move_to(std::size_t offset) { offset_ = std::min(offset, query_.size()); }

  void skip_blanks_and_comments() {
    for (;;) {
      move_to(query_.size() - past_blanks(query_.substr(offset_)).size());
      if (skip("--")) {
        move_to(query_.find_first_of("\r\n", offset_));
      } else if (skip("/*")) {
        move_to(query_.find("*/", offset_));
        skip("*/");
      } else {
        return;
      }
    }
  }

  void read_name(Token& token) {
    token.kind = Token::Kind::Word;
    for (;;) {
      if (is_quote(peek())) {
        token.kind = Token::Kind::Quoted;
        read_quoted(token.text);
      } else {
        while (starts_name(peek()) || ascii::is_digit(peek())) token.text += query_[offset_++];
      }
      if (peek() != '.' || !(starts_name(peek(1)) || is_quote(peek(1)))) return;
      token.text += query_[offset_++];
    }
  }

  void read_quoted(std::string& out) {
    const Position start = here();
    const char quote = query_[offset_++];
    for (;;) {
      const std::size_t end = query_.find(quote, offset_);
      if (end == std::string_view::npos) {
        start.fail(Code::DslSyntax, cat("expected a closing ", quote),
                   "A backslash escapes nothing. To put a quote inside a value, write it twice.");
      }
      out += query_.substr(offset_, end - offset_);
      offset_ = end + 1;
      if (peek() != quote) return;
      out += query_[offset_++];
    }
  }

  // Skips `lead` characters, a sign if one may come, and digits; or nothing if there are none.
  bool skip_digits(std::size_t lead, bool may_have_sign) {
    if (may_have_sign && (peek(lead) == '+' || peek(lead) == '-')) ++lead;
    if (!ascii::is_digit(peek(lead))) return false;
    for (offset_ += lead; ascii::is_digit(peek());) ++offset_;
    return true;
  }

  bool skip_number() {
    const Position start = here();
    if (!skip_digits(0, true)) return false;
    if (peek() == '.') skip_digits(1, false);
    if (peek() == 'e' || peek() == 'E') skip_digits(1, true);
    if (starts_name(peek()) || peek() == '.') {
      start.fail(Code::DslSyntax, "expected a number", "Put other values in quotes.");
    }
    return true;
  }

  void skip_symbol() {
    for (const char* symbol :
         {"<=", ">=", "!=", "<", ">", "=", "(", ")", "[", "]", ",", "+", "-", "*", "/"}) {
      if (skip(symbol)) return;
    }
    here().fail(Code::DslSyntax, "expected a name, a value or an operator",
                "Put a name or value in quotes, not curly ones, if it has more than ASCII letters, "
                "digits and _.");
  }

  std::string_view query_;
  std::size_t offset_ = 0;
};

}  // namespace

void Position::fail(Code code, std::string_view problem, std::string hint) const {
  if (query.empty()) throw Error(code, std::string(problem), std::move(hint));
  const std::string_view before = query.substr(0, offset);
  const std::string excerpt = offset < query.size()
                                  ? cat("at ", in_quotes(excerpt_from(query.substr(offset))))
                                  : cat("after ", in_quotes(excerpt_up_to(query)));
  throw Error(code,
              cat("line ", std::ranges::count(before, '\n') + 1, ", column ",
                  count_characters(before.substr(before.rfind('\n') + 1)) + 1, " of the query, ",
                  excerpt, ": ", problem),
              std::move(hint));
}

std::vector<Token> tokens_of(std::string_view query) {
  if (query.size() > kMaxLength) {
    throw Error(Code::SearchTooLong,
                cat("the query has ", query.size(), " bytes, and may have ", kMaxLength));
  }
  Lexer lexer(query);
  std::vector<Token> tokens;
  do {
    checkpoint();
    tokens.push_back(lexer.next());
  } while (tokens.back().kind != Token::Kind::End);
  return tokens;
}

}  // namespace metagraph::search::dsl
