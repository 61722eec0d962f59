// The columns of the spreadsheets that can be imported. The extension and the program share them.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace metagraph::formats {

/// The most rows of one import.
constexpr std::size_t kMostSheetRows = 50'000;

/// The key under which a row, as a JSON object, may give its number.
constexpr std::string_view kRowNumberKey = "rowNumber";

struct SheetColumn {
  std::string_view header;
  std::string_view other_header{};  ///< That of Atlas's sample files, if it differs.
};

struct SheetLayout {
  std::span<const SheetColumn> columns;
  std::size_t required = 0;  ///< How many of the first columns a sheet must have.

  /// The place of a column in `columns`, by the plain_header() of either of its headers.
  std::optional<std::size_t> find(std::string_view header) const;
};

/// In lower case, without blanks, ASCII punctuation and a final "optional" or "required".
std::string plain_header(std::string_view header);

/// In the order of Atlas's templates.
extern const SheetLayout kTermSheet;
extern const SheetLayout kBusinessSheet;

}  // namespace metagraph::formats
