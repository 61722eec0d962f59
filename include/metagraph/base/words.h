// Text as search sees it: letters without case or accents, and the gaps that make words of them.
//
// Words are stored, so these rules are part of the format. They follow no setting of the database.
#pragma once

#include <cstdint>
#include <functional>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

namespace metagraph {

/// Words that agree in this many bytes count as the same.
constexpr std::size_t kLongestWord = 100;

enum class Gap : std::uint8_t {
  None,
  Soft,  ///< In camelCase, before a word's number, or in a script that has no spaces.
  Hard,  ///< Anything that is no letter or digit, and both ends of the text.
};

class FoldedText {
 public:
  explicit FoldedText(std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : letters_(memory), gaps_(memory) {}

  /// Reuses its memory, so views of the former text are no longer valid.
  FoldedText& assign(std::string_view text);

  /// All letters and digits, with nothing between them.
  std::string_view letters() const { return letters_; }
  /// `place` is an offset into letters(), up to their size.
  Gap gap_before(std::size_t place) const {
    return place < gaps_.size() ? gaps_[place] : Gap::Hard;
  }

  /// The letters between two hard gaps.
  struct Run {
    std::size_t start = 0;
    std::size_t end = 0;
  };
  /// The run that starts at `start`, which must follow a hard gap.
  Run run_at(std::size_t start) const { return {start, next_gap(start, Gap::Hard)}; }
  /// The first place after `place` that has at least such a gap before it.
  std::size_t next_gap(std::size_t place, Gap least) const {
    while (gap_before(++place) < least) {
    }
    return place;
  }
  /// Whether it is in a script that has no spaces, such as Chinese, Japanese or Thai.
  bool is_unspaced(const Run& run) const;

  /// The letters between two places, cut to kLongestWord.
  std::string_view word(std::size_t start, std::size_t end) const;

  /// Visits each run, and the parts of one in camelCase. Of an unspaced run it visits each pair of
  /// neighbouring characters and the last one, so that every character starts a word.
  void for_each_word(const std::function<void(std::string_view)>& visit) const;

 private:
  enum class Class : std::uint8_t { Separator, Upper, Lower, Caseless, Digit, Unspaced };
  void add_other(char32_t code);
  void add(std::string_view letter, Class kind);

  std::pmr::string letters_;
  std::pmr::vector<Gap> gaps_;
  Class last_class_ = Class::Separator;
  std::size_t last_start_ = 0;
  std::size_t stretch_ = 0;  // The letters, or the digits, in a row since the last gap.
};

/// Installs the function that gives a character's compatibility decomposition (NFKD). Without one,
/// accents are removed only where they are characters of their own.
void set_decomposer(std::u32string (*decompose)(char32_t));

}  // namespace metagraph
