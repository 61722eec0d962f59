// Splits the text of a DSL query into tokens, and says where in it something is wrong.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/base/error.h"

namespace metagraph::search::dsl {

/// In bytes. It bounds all that is made of a query, which therefore needs no arena.
constexpr std::size_t kMaxLength = 100'000;

/// A place in a query's text, which must outlive it.
struct Position {
  std::string_view query;  ///< Empty for a name that was given beside the query.
  std::size_t offset = 0;

  /// Throws `problem`, led by the line, the column and an excerpt.
  [[noreturn]] void fail(Code code, std::string_view problem, std::string hint = {}) const;
};

struct Token {
  enum class Kind : std::uint8_t {
    Word,    ///< A keyword, a name or a string. Names that dots join are one word.
    Quoted,  ///< The same with quotes around any part, and so never a keyword.
    Number,
    Symbol,
    End,
  };

  Kind kind = Kind::End;
  std::string text;           ///< Without quotes.
  std::string_view spelling;  ///< As it was written.
  Position at;
};

/// The last token is the End. Throws Code::SearchTooLong or Code::DslSyntax.
std::vector<Token> tokens_of(std::string_view query);

}  // namespace metagraph::search::dsl
