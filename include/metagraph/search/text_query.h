// Reads what a person types into a search box.
//
// Words must all be found, each at the start of a word. There are "phrases", AND, OR, NOT or -,
// parentheses, * and ?. No text is a syntax error: what cannot be an operator is a word.
#pragma once

#include "metagraph/search/condition.h"
#include "metagraph/search/ranking.h"

namespace metagraph::search {

/// In UTF-16 units, as Atlas counts.
constexpr std::size_t kLongestSearchText = 4096;
constexpr std::size_t kMostSearchTerms = 256;

/// Throws Code::SearchTooLong.
void check_search_text(std::string_view text);

struct TextQuery {
  Condition condition;
  std::shared_ptr<const Ranking> ranking;
};

/// None if the text is blank.
std::optional<TextQuery> parse_text(catalog::Session& session, std::string_view text, Arena& arena);

/// For a text that finds nothing: the same, except that a word may be one letter off a word of the
/// name. None if the text has no word that could be.
std::optional<TextQuery> parse_text_with_typos(catalog::Session& session, std::string_view text,
                                               Arena& arena);

}  // namespace metagraph::search
