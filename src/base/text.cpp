#include "metagraph/base/text.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "metagraph/base/ascii.h"

namespace metagraph {
namespace {

constexpr std::size_t kLongestQuote = 200;

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char from : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced =
          diagonal + (ascii::to_lower(from) == ascii::to_lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string abridged(std::string_view text) {
  if (text.size() <= kLongestQuote) return std::string(text);
  return cat(utf8_prefix(text, kLongestQuote), "...");
}

std::string in_quotes(std::string_view text) { return cat('"', abridged(text), '"'); }

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return ascii::to_lower(x) == ascii::to_lower(y); });
}

char32_t pop_code_point(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  char32_t code = lead & (0x7FU >> std::countl_one(lead));
  text.remove_prefix(1);
  while (!text.empty() && is_continuation(text.front())) {
    code = (code << 6U) | (static_cast<unsigned char>(text.front()) & 0x3FU);
    text.remove_prefix(1);
  }
  return code;
}

std::string utf8_of(char32_t code) {
  if (code < 0x80) return {static_cast<char>(code)};
  const unsigned more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  std::string out{static_cast<char>((0xFF80U >> more) | (code >> (6 * more)))};
  for (unsigned i = more; i-- > 0;) out += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
  return out;
}

bool is_blank(char32_t code) {
  return (code >= 0x2000 && code <= 0x200B) ||
         std::u32string_view(U" \t\n\v\f\r\u0085\u00A0\u2028\u2029\u202F\u205F\u3000\uFEFF")
                 .find(code) != std::u32string_view::npos;
}

std::string_view past_blanks(std::string_view text) {
  for (std::string_view rest = text; !rest.empty() && is_blank(pop_code_point(rest));) text = rest;
  return text;
}

std::string_view trimmed(std::string_view text) {
  text = past_blanks(text);
  while (!text.empty()) {
    const std::string_view front = utf8_prefix(text, text.size() - 1);
    if (!past_blanks(text.substr(front.size())).empty()) break;
    text = front;
  }
  return text;
}

std::string_view utf8_prefix(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return text;
  while (most_bytes > 0 && is_continuation(text[most_bytes])) --most_bytes;
  return text.substr(0, most_bytes);
}

std::string hex_of(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string out;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    (out += kDigits[byte >> 4U]) += kDigits[byte & 0xFU];
  }
  return out;
}

std::size_t utf16_length(std::string_view text) {
  std::size_t length = 0;
  while (!text.empty()) length += pop_code_point(text) > 0xFFFF ? 2 : 1;
  return length;
}

std::optional<std::string_view> nearest_name(std::string_view name,
                                             std::span<const std::string_view> candidates) {
  if (name.size() > kLongestQuote) return std::nullopt;
  std::optional<std::string_view> nearest;
  std::size_t best = std::max<std::size_t>(2, name.size() / 3) + 1;
  for (const std::string_view candidate : candidates) {
    if (candidate.size() >= name.size() + best + 1) continue;
    const std::size_t distance = edit_distance(name, candidate);
    if (distance < best || (nearest && distance == best && candidate < *nearest)) {
      best = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::optional<std::string_view> intended_key(std::string_view key,
                                             std::span<const std::string_view> known) {
  return std::ranges::find(known, key) == known.end() ? nearest_name(key, known) : std::nullopt;
}

}  // namespace metagraph
