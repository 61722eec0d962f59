// One term of a search text, with all the ways in which an entity can have it.
#pragma once

#include <map>
#include <optional>

#include "metagraph/graph/vertex_numbers.h"
#include "metagraph/search/field.h"
#include "metagraph/search/phrase.h"
#include "metagraph/search/typo.h"

namespace metagraph::search {

/// The greatest weight among the texts that have a term, less for the start of a word. It lies
/// between two bounds until enough of the entity has been read, and 0 means that it lacks the term.
struct Score {
  double least = 0;
  double most = 0;

  bool is_known() const { return least == most; }
};

/// Tags and terms are joined here, when a search runs, so that neither propagating a tag nor
/// renaming a term rewrites the directory.
class Mention {
 public:
  /// Reads which entities have a tag or a term whose name has the phrase.
  Mention(catalog::Session& session, Phrase phrase, std::optional<Typo> typo);

  /// In the entity's own texts and the name of its type.
  Score own_score(const Subject& subject) const;
  /// In the names of its tags and terms. It is known once the marks are read.
  Score marks_score(const Subject& subject) const;
  Score score(const Subject& subject) const;

  /// What the row of every entity with an own_score() above `score` satisfies. None if an index
  /// cannot help.
  std::optional<catalog::WordQuery> query(double score = 0) const;
  double best_marks_score() const { return best_mark_; }
  bool needs_terms() const { return !terms_.empty(); }
  /// Includes every entity with a marks_score().
  std::span<const graph::VertexId> marked() const { return marked_.ids(); }

 private:
  void find_tags(catalog::Session& session);
  void find_terms(catalog::Session& session);
  double score_in(const catalog::WeightedText& text) const;
  double typo_score(const Subject& subject) const;
  Score row_score(const Subject& subject) const;

  Phrase phrase_;
  std::optional<Typo> typo_;
  std::vector<const types::Type*> types_;
  std::map<graph::Symbol, double> tags_;
  std::map<graph::VertexId, double> terms_;
  double best_mark_ = 0;
  Arena arena_;
  graph::VertexNumbers marked_{arena_};
  mutable FoldedText folded_{&arena_};
};

}  // namespace metagraph::search
