// Small helpers for names and messages. All text is UTF-8.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace metagraph {

namespace detail {
inline void append(std::string& out, std::string_view part) { out += part; }
inline void append(std::string& out, char part) { out += part; }
void append(std::string& out, std::integral auto part) { out += std::to_string(part); }
}  // namespace detail

/// Joins strings, characters and integers.
template <typename... Parts>
std::string cat(const Parts&... parts) {
  std::string out;
  (detail::append(out, parts), ...);
  return out;
}

/// `text` for a message: whole if short, otherwise its start and "...".
std::string abridged(std::string_view text);

/// abridged(text) in double quotes.
std::string in_quotes(std::string_view text);

/// Compares ASCII letters without regard to case, and all other bytes exactly.
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// Removes the first character from `text`, which must not be empty, and returns it.
char32_t pop_code_point(std::string_view& text);

std::string utf8_of(char32_t code);

/// Spaces of any width, line ends, and the byte order mark.
bool is_blank(char32_t code);

/// Without the blanks at its start, or at both ends.
std::string_view past_blanks(std::string_view text);
std::string_view trimmed(std::string_view text);

/// The whole characters among the first `most_bytes` of `text`.
std::string_view utf8_prefix(std::string_view text, std::size_t most_bytes);

/// Two lower-case digits for each byte.
std::string hex_of(std::string_view bytes);

/// The length as Java counts it, which is how Atlas states its limits.
std::size_t utf16_length(std::string_view text);

/// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearest_name(std::string_view name,
                                             std::span<const std::string_view> candidates);

/// Like nearest_name(), but none if `key` is one of `known`, which is quick to tell.
std::optional<std::string_view> intended_key(std::string_view key,
                                             std::span<const std::string_view> known);

/// Lets an unordered container with std::string keys be searched by std::string_view.
struct StringHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const {
    return std::hash<std::string_view>{}(text);
  }
};

}  // namespace metagraph
