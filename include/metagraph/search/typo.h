// Finds a name by a word that is one letter off.
#pragma once

#include <optional>
#include <string>

#include "metagraph/base/words.h"
#include "metagraph/catalog/directory.h"

namespace metagraph::search {

/// One letter may be wrong, missing, too many, or swapped with its neighbour.
class Typo {
 public:
  /// None for a run of fewer than three letters, which is near too much, or for an unspaced one.
  static std::optional<Typo> of(const FoldedText& text, FoldedText::Run run);

  /// The size of a word of the name that it is near, or of several in a row. 0 if there is none.
  std::size_t nearest_size(const FoldedText& name) const;

  /// The rows in which to look.
  const catalog::WordQuery& query() const { return query_; }

 private:
  std::u32string letters_;
  catalog::WordQuery query_;
};

}  // namespace metagraph::search
