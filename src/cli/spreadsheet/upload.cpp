#include "metagraph/cli/spreadsheet/upload.h"

#include <algorithm>
#include <map>
#include <set>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/escapes.h"
#include "metagraph/cli/file_text.h"
#include "metagraph/cli/spreadsheet/csv_reader.h"
#include "metagraph/cli/spreadsheet/xlsx_reader.h"

namespace metagraph::cli::spreadsheet {
namespace {

using formats::SheetLayout;

constexpr std::size_t kMostRowsToHeader = 20;
constexpr std::size_t kLongestHeader = 200;

std::optional<std::size_t> known_column(const Cell& header, const SheetLayout& layout) {
  return header.text.size() > kLongestHeader ? std::nullopt : layout.find(header.text);
}

// Looks among the first rows for the one that comes closest to being the header.
class HeaderSearch {
 public:
  explicit HeaderSearch(const SheetLayout& layout) : layout_(layout) {}

  bool goes_on() const { return !has_found() && rows_seen_ < kMostRowsToHeader; }
  bool has_found() const { return required_found_.size() == layout_.required; }
  bool has_seen_rows() const { return rows_seen_ > 0; }
  std::size_t score() const { return required_found_.size(); }

  void consider(const Row& row) {
    ++rows_seen_;
    std::set<std::size_t> found;
    for (const Cell& cell : row.cells) {
      const std::optional<std::size_t> column = known_column(cell, layout_);
      if (column && *column < layout_.required) found.insert(*column);
    }
    if (found.size() <= score()) return;
    required_found_ = std::move(found);
    best_row_ = row.number;
  }

  [[noreturn]] void throw_not_found() const {
    std::string missing;
    for (std::size_t i = 0; i < layout_.required; ++i) {
      if (required_found_.contains(i)) continue;
      missing += cat(missing.empty() ? "" : ", ", layout_.columns[i].header);
    }
    throw Error(Code::InvalidFile,
                score() > 0 ? cat("the header in row ", best_row_, " lacks ", missing)
                            : cat("none of the first ", kMostRowsToHeader,
                                  " rows is a header with ", missing),
                "Start from the template. Of a workbook, only the first sheet is read.");
  }

 private:
  const SheetLayout& layout_;
  std::size_t rows_seen_ = 0;
  std::set<std::size_t> required_found_;
  std::int64_t best_row_ = 0;
};

// The one under which the header appears. Counting signs would be misled by titles and by "|".
char delimiter_of(const CsvReader& csv, const SheetLayout& layout) {
  if (const std::optional<char> declared = csv.declared_delimiter()) return *declared;
  char best = ',';
  std::pair<std::size_t, std::size_t> best_score;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    HeaderSearch search(layout);
    std::size_t rows_read = 0;
    try {
      csv.read(delimiter, [&](const Row& row) {
        search.consider(row);
        ++rows_read;
        return search.goes_on();
      });
    } catch (const Error&) {  // If no other does better, the real reading reports it.
    }
    if (search.has_found()) return delimiter;
    if (const std::pair score(search.score(), rows_read); score > best_score) {
      best = delimiter;
      best_score = score;
    }
  }
  return best;
}

class RowWriter {
 public:
  explicit RowWriter(const SheetLayout& layout) : layout_(layout), search_(layout) {}

  void add(const Row& row) {
    if (search_.has_found()) {
      if (!repeats_header(row)) write(row);
      return;
    }
    search_.consider(row);
    if (search_.has_found()) return take_header(row);
    if (!search_.goes_on()) search_.throw_not_found();
  }

  std::string finish() {
    if (search_.has_seen_rows() && !search_.has_found()) search_.throw_not_found();
    return std::move(json_ += ']');
  }

 private:
  struct Column {
    std::string key;  // In JSON.
    bool is_known = false;
  };

  void take_header(const Row& row) {
    header_ = row;
    std::map<std::size_t, std::size_t> places;
    for (const Cell& cell : row.cells) {
      const std::optional<std::size_t> known = known_column(cell, layout_);
      if (known && !places.emplace(*known, cell.column).second) {
        throw Error(Code::InvalidFile,
                    cat("row ", row.number, ": columns ", column_letters(places[*known]), " and ",
                        column_letters(cell.column), " are both ", layout_.columns[*known].header));
      }
      columns_[cell.column] = {json_string(abridged(cell.text)), known.has_value()};
    }
  }

  // As in files that were pasted together.
  bool repeats_header(const Row& row) const {
    return std::ranges::equal(row.cells, header_.cells, {}, &Cell::text, &Cell::text);
  }

  void write(const Row& row) {
    if (++rows_ > formats::kMostSheetRows) {
      throw Error(Code::LimitExceeded,
                  cat("the file has more than ", formats::kMostSheetRows, " rows"),
                  "Upload it in parts.");
    }
    json_ += rows_ == 1 ? "{" : ",{";
    for (const Cell& cell : row.cells) {
      const Column& column = column_of(cell, row);
      if (column.is_known && cell.is_broken) {
        throw Error(Code::InvalidFile,
                    cat("row ", row.number, ": the cell in column ", column_letters(cell.column),
                        ' ', cell.text),
                    "Correct it in a spreadsheet, and save the file again.");
      }
      // Of another column, the extension needs to know only that it is not empty.
      json_ += cat(column.key, ':', column.is_known ? json_string(cell.text) : "true", ',');
      check_text_size(json_.size());
    }
    json_ += cat(json_string(formats::kRowNumberKey), ':', row.number, '}');
  }

  const Column& column_of(const Cell& cell, const Row& row) {
    if (cell.column >= header_.width) {
      throw Error(Code::InvalidFile,
                  cat("row ", row.number, " has more cells than the header: ", in_quotes(cell.text),
                      " is in column ", column_letters(cell.column)),
                  "Put quotes around a cell that holds the separator.");
    }
    const auto [column, is_new] = columns_.try_emplace(cell.column);
    if (is_new) column->second.key = json_string(cat("column ", column_letters(cell.column)));
    return column->second;
  }

  const SheetLayout& layout_;
  HeaderSearch search_;
  Row header_;
  std::map<std::size_t, Column> columns_;
  std::size_t rows_ = 0;
  std::string json_ = "[";
};

void check_format(std::string_view file_name, std::string_view bytes) {
  if (has_ending(file_name, ".xls") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw Error(Code::WrongFileType,
                cat(in_quotes(file_name), " is in Excel's old format, or has a password"),
                "Save it as .xlsx or .csv, without a password.");
  }
  if (has_ending(file_name, ".xlsx")) return;
  if (!has_ending(file_name, ".csv") && !has_ending(file_name, ".tsv")) {
    throw Error(Code::WrongFileType,
                cat("the name ", in_quotes(file_name), " does not end in .csv, .tsv or .xlsx"));
  }
  if (bytes.starts_with("PK\x03\x04")) {
    throw Error(Code::InvalidFile, cat(in_quotes(file_name), " is a zip archive, and not text"),
                "If it is a workbook, its name must end in .xlsx.");
  }
}

}  // namespace

std::string rows_as_json(std::string_view file_name, std::string_view bytes,
                         const SheetLayout& layout) {
  check_format(file_name, bytes);
  RowWriter writer(layout);
  const RowVisitor add = [&](const Row& row) {
    writer.add(row);
    return true;
  };
  if (has_ending(file_name, ".xlsx")) {
    read_xlsx(bytes, add);
  } else {
    const CsvReader csv(bytes);
    csv.read(delimiter_of(csv, layout), add);
  }
  return writer.finish();
}

}  // namespace metagraph::cli::spreadsheet
