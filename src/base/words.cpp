#include "metagraph/base/words.h"

#include <algorithm>
#include <array>
#include <locale>
#include <span>
#include <unordered_map>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph {
namespace {

struct Range {
  char32_t first;
  char32_t last;
};

// Accents, Hebrew and Arabic vowel signs, and characters that only steer the display.
constexpr auto kIgnored = std::to_array<Range>({{0x00AD, 0x00AD},
                                                {0x0300, 0x036F},
                                                {0x0591, 0x05BD},
                                                {0x05C1, 0x05C2},
                                                {0x064B, 0x065F},
                                                {0x1AB0, 0x1AFF},
                                                {0x1DC0, 0x1DFF},
                                                {0x200C, 0x200D},
                                                {0x20D0, 0x20FF},
                                                {0xFE00, 0xFE0F},
                                                {0xFE20, 0xFE2F},
                                                {0xE0100, 0xE01EF}});

// Thai and Lao, Khmer, kana, Bopomofo and the Han characters.
constexpr auto kUnspaced = std::to_array<Range>({{0x0E01, 0x0EFF},
                                                 {0x1780, 0x17D3},
                                                 {0x3005, 0x3007},
                                                 {0x3041, 0x309F},
                                                 {0x30A1, 0x30FA},
                                                 {0x30FC, 0x312F},
                                                 {0x31F0, 0x31FF},
                                                 {0x3400, 0x9FFF},
                                                 {0xF900, 0xFAFF},
                                                 {0x20000, 0x3FFFF}});

// Lower-case letters that people type as others, though Unicode does not decompose them.
constexpr auto kPlainForms = std::to_array<std::pair<char32_t, std::string_view>>({{U'ß', "ss"},
                                                                                   {U'æ', "ae"},
                                                                                   {U'ð', "d"},
                                                                                   {U'ø', "o"},
                                                                                   {U'þ', "th"},
                                                                                   {U'đ', "d"},
                                                                                   {U'ħ', "h"},
                                                                                   {U'ı', "i"},
                                                                                   {U'ł', "l"},
                                                                                   {U'œ', "oe"},
                                                                                   {U'ς', "σ"}});

constexpr std::size_t kMostCachedCharacters = 30'000;

std::u32string (*decomposer)(char32_t) = nullptr;

bool is_in(std::span<const Range> ranges, char32_t code) {
  const auto range = std::ranges::lower_bound(ranges, code, {}, &Range::last);
  return range != ranges.end() && range->first <= code;
}

// The database's own locale may be "C", which knows only ASCII.
const std::ctype<wchar_t>& unicode() {
  static const auto* const locale = new std::locale("C.UTF-8");
  static const auto& classes = std::use_facet<std::ctype<wchar_t>>(*locale);
  return classes;
}

const std::u32string& decomposed(char32_t code) {
  static auto* const cache = new std::unordered_map<char32_t, std::u32string>;
  if (const auto found = cache->find(code); found != cache->end()) return found->second;
  if (cache->size() == kMostCachedCharacters) cache->clear();
  std::u32string parts = decomposer != nullptr ? decomposer(code) : std::u32string{code};
  return (*cache)[code] = std::move(parts);
}

}  // namespace

void set_decomposer(std::u32string (*decompose)(char32_t)) { decomposer = decompose; }

FoldedText& FoldedText::assign(std::string_view text) {
  letters_.clear();
  gaps_.clear();
  letters_.reserve(text.size());
  gaps_.reserve(text.size());
  last_class_ = Class::Separator;
  for (std::size_t count = 1; !text.empty(); ++count) {
    if (count % 4096 == 0) checkpoint();
    const char c = text.front();
    if (static_cast<unsigned char>(c) >= 0x80) {
      for (const char32_t part : decomposed(pop_code_point(text))) add_other(part);
      continue;
    }
    text.remove_prefix(1);
    const auto lower = static_cast<char>(c | 0x20);
    if (lower >= 'a' && lower <= 'z') {
      add({&lower, 1}, c == lower ? Class::Lower : Class::Upper);
    } else if (c >= '0' && c <= '9') {
      add({&c, 1}, Class::Digit);
    } else {
      last_class_ = Class::Separator;
    }
  }
  return *this;
}

void FoldedText::add_other(char32_t code) {
  if (is_in(kIgnored, code)) return;
  if (is_in(kUnspaced, code)) return add(utf8_of(code), Class::Unspaced);
  const auto wide = static_cast<wchar_t>(code);
  if (!unicode().is(std::ctype_base::alnum, wide)) {
    last_class_ = Class::Separator;
    return;
  }
  const auto lower = static_cast<char32_t>(unicode().tolower(wide));
  const Class kind = code >= U'0' && code <= U'9'                 ? Class::Digit
                     : lower != code                              ? Class::Upper
                     : unicode().is(std::ctype_base::lower, wide) ? Class::Lower
                                                                  : Class::Caseless;
  const auto* plain = std::ranges::find(kPlainForms, lower, [](auto& each) { return each.first; });
  add(plain != kPlainForms.end() ? std::string(plain->second) : utf8_of(lower), kind);
}

inline void FoldedText::add(std::string_view letter, Class kind) {
  // As in "fy2024" and "2024orders", but not "s3" or "10x".
  const bool switches = (kind == Class::Digit) != (last_class_ == Class::Digit);
  const bool parts_digits = switches && stretch_ >= (kind == Class::Digit ? 2 : 4);
  Gap gap = Gap::None;
  if (last_class_ == Class::Separator ||
      (kind == Class::Unspaced) != (last_class_ == Class::Unspaced)) {
    gap = Gap::Hard;
  } else if (kind == Class::Unspaced || (kind == Class::Upper && last_class_ != Class::Upper) ||
             parts_digits) {
    gap = Gap::Soft;
  } else if (kind == Class::Lower && last_class_ == Class::Upper) {
    gaps_[last_start_] = std::max(gaps_[last_start_], Gap::Soft);  // As in "HTTPServer".
  }
  stretch_ = switches || gap != Gap::None ? 1 : stretch_ + 1;
  last_class_ = kind;
  last_start_ = letters_.size();
  for (const char byte : letter) {
    letters_.push_back(byte);
    gaps_.push_back(std::exchange(gap, Gap::None));
  }
}

bool FoldedText::is_unspaced(const Run& run) const {
  std::string_view rest = letters().substr(run.start);
  return static_cast<unsigned char>(rest.front()) >= 0x80 && is_in(kUnspaced, pop_code_point(rest));
}

std::string_view FoldedText::word(std::size_t start, std::size_t end) const {
  return utf8_prefix(letters().substr(start, end - start), kLongestWord);
}

void FoldedText::for_each_word(const std::function<void(std::string_view)>& visit) const {
  for (Run run; run.end < letters_.size();) {
    run = run_at(run.end);
    const bool in_pairs = is_unspaced(run);
    if (!in_pairs && next_gap(run.start, Gap::Soft) < run.end) visit(word(run.start, run.end));
    for (std::size_t start = run.start; start < run.end;) {
      checkpoint();
      const std::size_t end = next_gap(start, Gap::Soft);
      visit(word(start, in_pairs && end < run.end ? next_gap(end, Gap::Soft) : end));
      start = end;
    }
  }
}

}  // namespace metagraph
