// Reads delimited text in UTF-8, with any line ends.
#pragma once

#include <optional>
#include <string_view>

#include "metagraph/cli/spreadsheet/rows.h"

namespace metagraph::cli::spreadsheet {

class CsvReader {
 public:
  /// It keeps a view of `bytes`.
  explicit CsvReader(std::string_view bytes);

  /// From a first line such as "sep=;", which is no row: Excel does not show it.
  std::optional<char> declared_delimiter() const { return declared_delimiter_; }

  /// A line break in quotes starts no row. Throws Code::InvalidFile, naming the row, for a stray
  /// quote or text that is not UTF-8.
  void read(char delimiter, const RowVisitor& visit) const;

 private:
  std::string_view text_;
  std::optional<char> declared_delimiter_;
};

}  // namespace metagraph::cli::spreadsheet
