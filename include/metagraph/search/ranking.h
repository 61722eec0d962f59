// Says how well an entity that matches a search text does so.
#pragma once

#include <memory>

#include "metagraph/search/mention.h"

namespace metagraph::search {

class Ranking {
 public:
  Ranking(std::string_view text, std::vector<std::shared_ptr<const Mention>> wanted);

  /// The mean of the terms' scores, which is at most 10, and a bonus: up to 1 for the share of the
  /// name that they cover, 10 more if the text spells the name, and 20 if it is the name or the
  /// qualified name.
  Score rank(const Subject& subject) const;

 private:
  double bonus(const Subject& subject, bool has_own_words) const;

  std::string text_;
  std::string letters_;
  std::vector<std::shared_ptr<const Mention>> wanted_;
  mutable FoldedText name_;
};

}  // namespace metagraph::search
