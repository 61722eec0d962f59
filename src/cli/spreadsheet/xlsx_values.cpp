#include "metagraph/cli/spreadsheet/xlsx_values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "metagraph/base/text.h"
#include "metagraph/base/utc.h"

namespace metagraph::cli::spreadsheet {
namespace {

constexpr std::int64_t kMsPerDay = 86'400'000;
constexpr double kDaysToYear10000 = 2'958'466;

std::string plain_text(double value) {
  std::array<char, 400> buffer{};  // The least double has 324 places.
  char* end =
      std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::general, 15).ptr;
  std::from_chars(buffer.data(), end, value);
  end = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::fixed).ptr;
  return {buffer.data(), end};
}

std::string without_ending(std::string text, std::string_view ending) {
  if (text.ends_with(ending)) text.erase(text.size() - ending.size());
  return text;
}

std::string time_text(std::int64_t ms_since_1970) {
  return without_ending(without_ending(utc_text(ms_since_1970), "Z"), ".000");
}

std::string duration_text(std::int64_t ms) {
  const std::int64_t hours = ms / 3'600'000;
  const std::string time = time_text(ms);
  return cat(hours < 10 ? "0" : "", hours, time.substr(time.find(':')));
}

std::string date_text(std::int64_t ms, DateSystem system) {
  // The system of 1900 counts a 29 February in that year, which had none.
  const std::int64_t days_to_1970 = system == DateSystem::From1904 ? 24'107
                                    : ms < 60 * kMsPerDay          ? 25'568
                                                                   : 25'569;
  return without_ending(time_text(ms - days_to_1970 * kMsPerDay), "T00:00:00");
}

// Removes an escape from the start of `text`, if there is one.
std::optional<char32_t> pop_escape(std::string_view& text) {
  unsigned code = 0;
  if (text.size() < 7 || !text.starts_with("_x") || text[6] != '_' ||
      std::from_chars(&text[2], &text[6], code, 16).ptr != &text[6] || code == 0 ||
      (code >= 0xD800 && code <= 0xDFFF)) {
    return std::nullopt;
  }
  text.remove_prefix(7);
  return code;
}

}  // namespace

NumberKind kind_of_built_in_format(std::size_t id) {
  if (id == 46) return NumberKind::Duration;
  const bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || id == 45 || id == 47 ||
                       (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
  return is_date ? NumberKind::Date : NumberKind::Plain;
}

NumberKind kind_of_format(std::string_view code) {
  for (std::size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
    const char c = code[i];
    if (c == '\\' || c == '_' || c == '*') {
      ++i;
    } else if (c == '"' || c == '[') {
      // Brackets hold a colour, a locale or a condition, or else a unit that does not wrap round.
      const std::size_t end = std::min(code.find(c == '"' ? '"' : ']', i + 1), code.size());
      if (c == '[' && code.find_first_not_of("hmsHMS", i + 1) == end) return NumberKind::Duration;
      i = end;
    } else if (std::string_view("ymdhsYMDHS").find(c) != std::string_view::npos) {
      return NumberKind::Date;
    }
  }
  return NumberKind::Plain;
}

std::optional<std::string> number_text(std::string_view stored, NumberKind kind,
                                       DateSystem system) {
  double value = 0;
  const auto [end, error] = std::from_chars(stored.begin(), stored.end(), value);
  if (error != std::errc() || end != stored.end() || !std::isfinite(value)) return std::nullopt;
  if (kind == NumberKind::Plain || value < 0 || value >= kDaysToYear10000) {
    // Programs write integers with more digits than a double has.
    const bool is_integer = stored.find_first_not_of("-0123456789") == std::string_view::npos;
    return is_integer ? std::string(stored) : plain_text(value);
  }
  const std::int64_t ms = std::llround(value * kMsPerDay);
  return kind == NumberKind::Duration || value < 1 ? duration_text(ms) : date_text(ms, system);
}

std::string unescaped(std::string_view stored) {
  std::string text;
  for (bool follows_return = false; !stored.empty();) {
    const std::optional<char32_t> escaped = pop_escape(stored);
    const char32_t code = escaped ? *escaped : pop_code_point(stored);
    if (code != '\n' || !follows_return) text += utf8_of(code == '\r' ? '\n' : code);
    follows_return = code == '\r';
  }
  return text;
}

}  // namespace metagraph::cli::spreadsheet
