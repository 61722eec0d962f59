// Says how well an entity that matches a search text does so.
#pragma once

#include <memory>

#include "metagraph/search/mention.h"
#include "metagraph/search/sources.h"

namespace metagraph::search {

class Ranking {
 public:
  Ranking(std::string_view text, std::vector<std::shared_ptr<const Mention>> wanted);

  /// The mean of the terms' scores, which is below 11; with 11 more if the text spells the name, or
  /// 22 if it is the name or the qualified name.
  Score rank(const Subject& subject) const;

  /// Where every entity is that ranks above this one, which must be read in full. None if an index
  /// cannot help.
  std::optional<Sources> above(catalog::Session& session, const Subject& subject) const;

 private:
  double bonus(const Subject& subject) const;
  void add_exact(catalog::Session& session, std::vector<catalog::WordQuery>& any,
                 Sources& sources) const;

  std::string text_;
  Phrase spelling_;
  std::vector<std::shared_ptr<const Mention>> wanted_;
  mutable FoldedText name_;
};

}  // namespace metagraph::search
