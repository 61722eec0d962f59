#include "metagraph/search/typo.h"

#include <algorithm>
#include <set>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::search {
namespace {

using catalog::WordQuery;
using Letters = std::u32string_view;

constexpr std::size_t kFewestLetters = 3;

// Mistakes among the first letters are tried one by one. One prefix covers all the later ones.
constexpr std::size_t kTriedLetters = 6;

std::u32string decoded(std::string_view text) {
  std::u32string letters;
  while (!text.empty()) letters += pop_code_point(text);
  return letters;
}

std::string encoded(Letters letters) {
  std::string text;
  for (const char32_t letter : letters) text += utf8_of(letter);
  return std::string(utf8_prefix(text, kLongestWord));
}

bool within_one_edit(Letters a, Letters b) {
  if (a.size() < b.size()) std::swap(a, b);
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in2 - b.begin());
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.size() != b.size()) return a.substr(1) == b;
  return a.size() < 2 || a.substr(1) == b.substr(1) ||
         (a[0] == b[1] && a[1] == b[0] && a.substr(2) == b.substr(2));
}

// The letters of the blocks of 128 characters in which the word's own lie.
std::u32string alphabet_of(Letters word) {
  std::set<char32_t> blocks;
  for (const char32_t letter : word.substr(0, kTriedLetters)) blocks.insert(letter & ~0x7FU);
  std::u32string alphabet;
  FoldedText folded;
  for (const char32_t block : blocks) {
    for (char32_t code = block; code < block + 0x80; ++code) {
      const std::string letter = utf8_of(code);
      if (folded.assign(letter).letters() == letter) alphabet += code;
    }
  }
  return alphabet;
}

void add_variants(const std::u32string& word, std::vector<WordQuery>& any) {
  const auto add = [&](const std::u32string& variant) {
    any.push_back(WordQuery::word(encoded(variant)));
  };
  const std::u32string alphabet = alphabet_of(word);
  if (word.size() > kTriedLetters) {
    any.push_back(WordQuery::prefix(encoded(word.substr(0, kTriedLetters))));
  }
  const std::size_t places = word.size() > kTriedLetters ? kTriedLetters : word.size() + 1;
  for (std::size_t i = 0; i < places; ++i) {
    const std::u32string head = word.substr(0, i);
    for (const char32_t letter : alphabet) add(head + letter + word.substr(i));
    if (i == word.size()) break;
    const std::u32string tail = word.substr(i + 1);
    add(head + tail);
    for (const char32_t letter : alphabet) add(head + letter + tail);
    if (!tail.empty()) add(head + tail[0] + word[i] + tail.substr(1));
    // The missing or wrong letter may be the separator of two words.
    for (const std::u32string& second : {word.substr(i), tail}) {
      if (head.empty() || second.empty()) continue;
      any.push_back(
          WordQuery::all({WordQuery::word(encoded(head)), WordQuery::word(encoded(second))}));
    }
  }
}

}  // namespace

std::optional<Typo> Typo::of(const FoldedText& text, FoldedText::Run run) {
  Typo typo;
  typo.letters_ = decoded(text.word(run.start, run.end));
  if (typo.letters_.size() < kFewestLetters || text.is_unspaced(run)) return std::nullopt;
  std::vector<WordQuery> any;
  add_variants(typo.letters_, any);
  // The name may spell camelCase as separate words, of which all but one are right.
  if (text.next_gap(run.start, Gap::Soft) < run.end) {
    for (std::size_t start = run.start; start < run.end;) {
      const std::size_t end = text.next_gap(start, Gap::Soft);
      any.push_back(WordQuery::word(text.word(std::exchange(start, end), end)));
    }
  }
  typo.query_ = WordQuery::any(std::move(any));
  typo.query_.least_share = catalog::Share::Some;
  return typo;
}

std::size_t Typo::nearest_size(const FoldedText& name) const {
  const std::string_view letters = name.letters();
  std::u32string words;
  for (std::size_t start = 0; start < letters.size(); start = name.next_gap(start, Gap::Soft)) {
    checkpoint();
    words.clear();
    for (std::size_t end = start; end < letters.size() && words.size() <= letters_.size();) {
      const std::size_t next = name.next_gap(end, Gap::Soft);
      words += decoded(name.word(std::exchange(end, next), next));
      if (within_one_edit(words, letters_)) return end - start;
    }
  }
  return 0;
}

}  // namespace metagraph::search
