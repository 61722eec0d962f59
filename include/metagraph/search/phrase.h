// One word, phrase or pattern of a search, and how well a text or a row has it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metagraph/base/words.h"
#include "metagraph/catalog/directory.h"

namespace metagraph::search {

/// What a word that merely starts with the searched one counts, where the word itself counts 1.
constexpr double kPrefixScore = 0.6;

constexpr double kBestScore = double{catalog::kBestGrade} / catalog::kGradesPerWeight;

/// A text has it if it has its words in that order, with nothing between them.
class Phrase {
 public:
  struct Rules {
    bool wildcards = false;   ///< * is any run of letters, across words too, and ? any one.
    bool open_start = false;  ///< Its first word may be the end of a longer one.
    bool open_end = false;    ///< Its last word may be the start of a longer one.
  };

  Phrase(std::string_view text, const Rules& rules);

  /// Whether it has neither letters nor wildcards.
  bool empty() const { return steps_.empty(); }
  const std::string& letters() const { return letters_; }

  /// The least of its words' grades, as a weight, or 0 if the text lacks it. `folded` is that of
  /// `text`. The time is at most the product of their lengths.
  double score_in(const catalog::WeightedText& text, const FoldedText& folded) const;

  /// No text of a row with these words has a greater score.
  double best_score(std::span<const catalog::Word> words) const;
  /// Whether best_score() is always reached, because there is no order of words to check.
  bool is_one_word() const { return is_one_word_; }

  /// What every row with a best_score() above `score` satisfies. None if an index cannot help.
  std::optional<catalog::WordQuery> query(double score = 0) const;

 private:
  struct WordTest {
    std::string text;
    bool open_start = false;
    bool open_end = false;
    double score_if_longer = 1;

    double score(const catalog::Word& word) const;
    catalog::WordQuery query(double score) const;
  };
  // "customerEmail" may be stored as one word or as two.
  using Spelling = std::vector<WordTest>;
  using Run = std::vector<Spelling>;

  struct Step {
    enum Kind : std::uint8_t { Byte, AnyLetter, AnyRun, Boundary, Joint } kind;
    char byte = 0;
  };

  void add_fragment(std::string_view text, bool open_start, bool open_end);
  void add_run(const FoldedText& text, FoldedText::Run run, bool open_start, bool open_end);
  bool is_spelt_in(const FoldedText& text) const;
  template <typename Score>
  double combined(Score score) const;

  std::string letters_;
  std::vector<Run> runs_;
  std::vector<Step> steps_;
  bool is_one_word_ = false;
};

}  // namespace metagraph::search
