#include "metagraph/formats/column_names.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/names.h"

namespace metagraph::formats {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string snake_case(std::string_view name) {
  std::string words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char before = i > 0 ? name[i - 1] : ' ';
    const bool ends_acronym = is_upper(before) && i + 1 < name.size() && is_lower(name[i + 1]);
    if (is_upper(name[i]) && (is_lower(before) || is_digit(before) || ends_acronym)) words += '_';
    words += name[i];
  }
  return types::folded(words);
}

std::string_view clipped(std::string_view text, std::size_t size) {
  while (size < text.size() && (text[size] & 0xC0) == 0x80) --size;  // In a character.
  return text.substr(0, size);
}

}  // namespace

std::string ColumnNames::take_for(std::string_view attribute) {
  const std::string wanted = snake_case(attribute);
  for (int number = 1;; ++number) {
    checkpoint();
    const std::string suffix = number == 1 ? "" : cat('_', number);
    const auto [name, is_new] =
        taken_.insert(cat(clipped(wanted, kLongest - suffix.size()), suffix));
    if (is_new) return *name;
  }
}

}  // namespace metagraph::formats
