// Completes what a person has begun to type.
#pragma once

#include <string>
#include <vector>

#include "metagraph/catalog/session.h"

namespace metagraph::search {

struct Suggestion {
  std::string text;
  std::int64_t entities = 0;  ///< The active ones that have it.
};

struct Suggestions {
  std::vector<Suggestion> best;  ///< The most frequent first.
  bool has_more = false;
  /// So many entities have the prefix that only a sample was counted.
  bool is_estimate = false;
};

/// The names, the owners, and the words of weight 8 or more that start with `prefix`, without
/// regard to case, accents or separators. With an `attribute`: its whole values if its indexType is
/// STRING, or else its words.
Suggestions suggest(catalog::Session& session, std::string_view prefix, std::string_view attribute,
                    std::size_t most);

}  // namespace metagraph::search
