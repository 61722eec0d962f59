#include "metagraph/search/phrase.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::search {
namespace {

using catalog::Word;
using catalog::WordQuery;

double score_of(catalog::Grade grade, double factor) {
  return factor * grade / catalog::kGradesPerWeight;
}

// More words would narrow the rows no further.
template <typename T>
std::span<const T> last_few(const std::vector<T>& items) {
  return std::span(items).last(std::min<std::size_t>(items.size(), 12));
}

// An accent on its own is no letter either, but does not part words.
bool separates(std::string_view character) {
  FoldedText probe;
  probe.assign(cat('0', character, '0'));
  return probe.letters() == "00" && probe.gap_before(1) == Gap::Hard;
}

std::string_view first_character(std::string_view text) {
  std::string_view rest = text;
  pop_code_point(rest);
  return text.substr(0, text.size() - rest.size());
}

std::string_view last_character(std::string_view text) {
  return text.substr(utf8_prefix(text, text.size() - 1).size());
}

std::size_t next_letter(std::string_view letters, std::size_t place) {
  return place + first_character(letters.substr(place)).size();
}

}  // namespace

Phrase::Phrase(std::string_view text, const Rules& rules) {
  const std::string_view wildcards = rules.wildcards ? "*?" : "";
  const bool has_any_letter = rules.wildcards && text.find('?') != text.npos;
  if (!rules.open_start) steps_.push_back({Step::Boundary});
  bool has_content = false;
  for (bool open_start = rules.open_start; !text.empty(); open_start = true) {
    const std::size_t size = std::min(text.find_first_of(wildcards), text.size());
    if (size > 0)
      add_fragment(text.substr(0, size), open_start, size < text.size() || rules.open_end);
    if (size == text.size()) break;
    if (text[size] == '?' && !steps_.empty() && steps_.back().kind <= Step::AnyLetter) {
      steps_.push_back({Step::Joint});
    }
    steps_.push_back({text[size] == '*' ? Step::AnyRun : Step::AnyLetter});
    has_content = true;
    text.remove_prefix(size + 1);
  }
  if (!rules.open_end) steps_.push_back({Step::Boundary});
  if (!has_content && letters_.empty()) steps_.clear();
  is_one_word_ =
      !has_any_letter && runs_.size() == 1 && runs_[0].size() == 1 && runs_[0][0].size() == 1;
}

void Phrase::add_fragment(std::string_view text, bool open_start, bool open_end) {
  open_start = open_start && !separates(first_character(text));
  open_end = open_end && !separates(last_character(text));
  FoldedText folded;
  const std::string_view letters = folded.assign(text).letters();
  letters_ += letters;

  if (!open_start) {
    steps_.push_back({Step::Boundary});
  } else if (!steps_.empty() && steps_.back().kind == Step::AnyLetter) {
    steps_.push_back({Step::Joint});
  }
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const Gap gap = folded.gap_before(i);
    if (i > 0 && gap != Gap::Soft)
      steps_.push_back({gap == Gap::Hard ? Step::Boundary : Step::Joint});
    steps_.push_back({Step::Byte, letters[i]});
  }
  if (!open_end) steps_.push_back({Step::Boundary});

  for (FoldedText::Run run; run.end < letters.size();) {
    checkpoint();
    run = folded.run_at(run.end);
    add_run(folded, run, open_start && run.start == 0, open_end && run.end == letters.size());
  }
}

void Phrase::add_run(const FoldedText& text, FoldedText::Run run, bool open_start, bool open_end) {
  const auto test = [&](std::size_t start, std::size_t end) {
    return WordTest{std::string(text.word(start, end)), open_start && start == run.start,
                    open_end && end == run.end, kPrefixScore};
  };
  std::vector<std::size_t> starts;
  for (std::size_t at = run.start; at < run.end; at = text.next_gap(at, Gap::Soft)) {
    starts.push_back(at);
  }
  starts.push_back(run.end);

  Spelling parts;
  if (!text.is_unspaced(run)) {
    runs_.push_back({{test(run.start, run.end)}});
    if (starts.size() == 2) return;
    for (std::size_t i = 1; i < starts.size(); ++i) parts.push_back(test(starts[i - 1], starts[i]));
    runs_.back().push_back(std::move(parts));
    return;
  }
  if (starts.size() == 2)
    parts.push_back({std::string(text.word(run.start, run.end)), false, true});
  for (std::size_t i = 2; i < starts.size(); ++i) {
    parts.push_back({std::string(text.word(starts[i - 2], starts[i]))});
  }
  runs_.push_back({std::move(parts)});
}

double Phrase::WordTest::score(const Word& word) const {
  const bool matches = open_start && open_end ? word.text.find(text) != std::string_view::npos
                       : open_start           ? word.text.ends_with(text)
                       : open_end             ? word.text.starts_with(text)
                                              : word.text == text;
  return !matches ? 0 : score_of(word.grade, word.text.size() == text.size() ? 1 : score_if_longer);
}

WordQuery Phrase::WordTest::query(double score) const {
  const auto least_grade = [&](double factor) {
    catalog::Grade grade = 1;
    while (grade <= catalog::kBestGrade && score_of(grade, factor) <= score) ++grade;
    return grade;
  };
  WordQuery whole = WordQuery::word(text, least_grade(1));
  if (!open_end) return whole;
  WordQuery longer = WordQuery::prefix(text, least_grade(score_if_longer));
  if (longer.least_grade == whole.least_grade) return longer;
  return WordQuery::any({std::move(whole), std::move(longer)});
}

// The least among the runs, of the best among a run's spellings, of the least among its words.
template <typename Score>
double Phrase::combined(Score score) const {
  double least = kBestScore;
  for (const Run& run : runs_) {
    double best = 0;
    for (const Spelling& spelling : run) {
      double of_spelling = kBestScore;
      for (auto test = spelling.begin(); test != spelling.end() && of_spelling > best; ++test) {
        of_spelling = std::min(of_spelling, score(*test));
      }
      best = std::max(best, of_spelling);
    }
    least = std::min(least, best);
    if (least == 0) break;
  }
  return least;
}

// After a mismatch only the last * takes more, so nothing is tried twice from one place.
bool Phrase::is_spelt_in(const FoldedText& text) const {
  const std::string_view letters = text.letters();
  std::size_t place = 0;
  std::size_t retry_place = 0;
  std::size_t retry_step = 0;
  for (std::size_t next = 0; next < steps_.size();) {
    const Step step = steps_[next++];
    const bool has_more = place < letters.size();
    if (step.kind == Step::AnyRun) {
      retry_place = place;
      retry_step = next;
    } else if (step.kind == Step::Byte && has_more && letters[place] == step.byte) {
      ++place;
    } else if (step.kind == Step::AnyLetter && has_more) {
      place = next_letter(letters, place);
    } else if (!(step.kind == Step::Boundary && text.gap_before(place) != Gap::None) &&
               !(step.kind == Step::Joint && text.gap_before(place) != Gap::Hard)) {
      if (retry_place == letters.size()) return false;
      checkpoint();
      place = retry_place = next_letter(letters, retry_place);
      next = retry_step;
    }
  }
  return true;
}

double Phrase::score_in(const catalog::WeightedText& text, const FoldedText& folded) const {
  if (!is_one_word_ && !is_spelt_in(folded)) return 0;
  if (runs_.empty()) return text.weight;
  return combined([&](const WordTest& test) {
    double best = 0;
    folded.for_each_word([&](std::string_view word) {
      const catalog::Grade grade = catalog::grade_of(text, word.size(), folded.letters().size());
      best = std::max(best, test.score({grade, word}));
    });
    return best;
  });
}

double Phrase::best_score(std::span<const Word> words) const {
  return combined([&](const WordTest& test) {
    checkpoint();
    double best = 0;
    for (const Word& word : words) best = std::max(best, test.score(word));
    return best;
  });
}

std::optional<WordQuery> Phrase::query(double score) const {
  std::vector<WordQuery> all;
  for (const Run& run : last_few(runs_)) {
    if (run[0][0].open_start) continue;
    std::vector<WordQuery> spellings;
    for (const Spelling& spelling : run) {
      std::vector<WordQuery> words;
      for (const WordTest& test : last_few(spelling)) words.push_back(test.query(score));
      spellings.push_back(WordQuery::all(std::move(words)));
    }
    all.push_back(WordQuery::any(std::move(spellings)));
  }
  if (all.empty()) return std::nullopt;
  return WordQuery::all(std::move(all));
}

}  // namespace metagraph::search
