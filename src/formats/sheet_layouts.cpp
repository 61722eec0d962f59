#include "metagraph/formats/sheet_layouts.h"

#include <array>

#include "metagraph/base/ascii.h"
#include "metagraph/base/text.h"

namespace metagraph::formats {
namespace {

constexpr std::array<SheetColumn, 21> kTermColumns{{{"GlossaryName"},
                                                    {"TermName"},
                                                    {"ShortDescription"},
                                                    {"LongDescription"},
                                                    {"Examples"},
                                                    {"Abbreviation"},
                                                    {"Usage"},
                                                    {"AdditionalAttributes"},
                                                    {"TranslationTerms"},
                                                    {"ValidValuesFor"},
                                                    {"Synonyms"},
                                                    {"ReplacedBy"},
                                                    {"ValidValues"},
                                                    {"ReplacementTerms"},
                                                    {"SeeAlso"},
                                                    {"TranslatedTerms"},
                                                    {"IsA"},
                                                    {"Antonyms"},
                                                    {"Classifies"},
                                                    {"PreferredToTerms"},
                                                    {"PreferredTerms"}}};

constexpr std::array<SheetColumn, 5> kBusinessColumns{
    {{"EntityType", "TypeName"},
     {"EntityUniqueAttributeValue", "UniqueAttributeValue"},
     {"BusinessAttributeName"},
     {"BusinessAttributeValue"},
     {"EntityUniqueAttributeName[optional]", "UniqueAttributeName"}}};

}  // namespace

const SheetLayout kTermSheet{kTermColumns, 2};
const SheetLayout kBusinessSheet{kBusinessColumns, 4};

std::string plain_header(std::string_view header) {
  std::string plain;
  while (!header.empty()) {
    const char32_t code = pop_code_point(header);
    if (code > 0x7F) {
      if (!is_blank(code)) plain += utf8_of(code);
    } else if (const auto c = static_cast<char>(code); ascii::is_alphanumeric(c)) {
      plain += ascii::to_lower(c);
    }
  }
  for (const std::string_view note : {"optional", "required"}) {
    if (plain.ends_with(note)) plain.erase(plain.size() - note.size());
  }
  return plain;
}

std::optional<std::size_t> SheetLayout::find(std::string_view header) const {
  const std::string plain = plain_header(header);
  for (std::size_t i = 0; i < columns.size() && !plain.empty(); ++i) {
    if (plain == plain_header(columns[i].header) ||
        plain == plain_header(columns[i].other_header)) {
      return i;
    }
  }
  return std::nullopt;
}

}  // namespace metagraph::formats
