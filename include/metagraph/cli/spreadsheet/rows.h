// A sheet as its readers hand it out: a row at a time, all as text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace metagraph::cli::spreadsheet {

/// The most bytes in all the cells of a sheet, and the most columns.
constexpr std::size_t kMostText = std::size_t{32} << 20U;
constexpr std::size_t kMostColumns = 16'384;

struct Cell {
  std::size_t column = 0;  ///< From 0.
  std::string text;        ///< UTF-8, trimmed, and not empty.
  bool is_broken = false;  ///< It has no value, and `text` says why, as in "holds the error #N/A".
};

struct Row {
  std::int64_t number = 0;    ///< As a spreadsheet shows it.
  std::vector<Cell> cells{};  ///< From left to right, and at least one.
  /// In a CSV file, how many fields it has, empty ones included.
  std::size_t width = kMostColumns;
};

/// Returns false to stop.
using RowVisitor = std::function<bool(const Row&)>;

/// "A" for 0, and "AA" for 26.
std::string column_letters(std::size_t column);

/// These throw Code::LimitExceeded.
void check_column(std::size_t column, std::int64_t row);
void check_text_size(std::size_t bytes);

}  // namespace metagraph::cli::spreadsheet
