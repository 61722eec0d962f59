#include "metagraph/cli/spreadsheet/rows.h"

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"

namespace metagraph::cli::spreadsheet {

std::string column_letters(std::size_t column) {
  return cat(column < 26 ? "" : column_letters(column / 26 - 1),
             static_cast<char>('A' + column % 26));
}

void check_column(std::size_t column, std::int64_t row) {
  if (column < kMostColumns) return;
  throw Error(Code::LimitExceeded, cat("row ", row, " has more than ", kMostColumns, " columns"));
}

void check_text_size(std::size_t bytes) {
  if (bytes <= kMostText) return;
  throw Error(Code::LimitExceeded, cat("the file has more than ", kMostText >> 20U, " MB of text"),
              "Upload it in parts.");
}

}  // namespace metagraph::cli::spreadsheet
