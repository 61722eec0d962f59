#include "metagraph/formats/column_names.h"

#include "metagraph/base/ascii.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/names.h"

namespace metagraph::formats {
namespace {

using ascii::is_digit;
using ascii::is_lower;
using ascii::is_upper;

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

}  // namespace

std::string ColumnNames::take_for(std::string_view attribute) {
  const std::string wanted = snake_case(attribute);
  for (int number = 1;; ++number) {
    checkpoint();
    const std::string suffix = number == 1 ? "" : cat('_', number);
    const auto [name, is_new] =
        taken_.insert(cat(utf8_prefix(wanted, kLongest - suffix.size()), suffix));
    if (is_new) return *name;
  }
}

}  // namespace metagraph::formats
