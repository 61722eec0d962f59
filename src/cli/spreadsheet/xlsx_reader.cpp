#include "metagraph/cli/spreadsheet/xlsx_reader.h"

#include "metagraph/base/text.h"
#include "metagraph/cli/spreadsheet/workbook.h"

namespace metagraph::cli::spreadsheet {
namespace {

// Of a reference such as "AB12". None if it has no letters.
std::optional<std::size_t> column_in(std::string_view reference) {
  std::size_t number = 0;
  for (const char c : reference.substr(0, 4)) {
    if (c < 'A' || c > 'Z') break;
    number = number * 26 + static_cast<std::size_t>(c - 'A' + 1);
  }
  return number == 0 ? std::nullopt : std::optional(number - 1);
}

class SheetReader {
 public:
  SheetReader(const Workbook& workbook, const RowVisitor& visit)
      : workbook_(workbook), visit_(visit) {}

  void start(const XmlElement& element) {
    text_.start(element.name());
    // A row or cell that does not give its place follows the one before.
    if (element.name() == "row") {
      const auto number = static_cast<std::uint32_t>(index_in(element["r"]).value_or(0));
      row_ = {.number = number != 0 ? number : row_.number + 1};
      next_column_ = 0;
    } else if (element.name() == "c") {
      text_.take();
      cell_ = {column_in(element["r"]).value_or(next_column_), std::string(element["t"]),
               workbook_.kind_of_style(element["s"])};
    } else if (element.name() == "f") {
      cell_.has_formula = true;
    }
  }

  void add_text(std::string_view piece) { text_.add(piece); }

  void end(std::string_view element) {
    text_.end(element);
    if (element == "c") end_cell();
    if (element == "row" && !row_.cells.empty() && goes_on_) goes_on_ = visit_(row_);
    if (element == "row") row_.cells.clear();
  }

 private:
  struct OpenCell {
    std::size_t column = 0;
    std::string type;
    NumberKind kind = NumberKind::Plain;
    bool has_formula = false;
  };

  void end_cell() {
    if (cell_.column < next_column_) {
      throw_damaged_workbook(cat("the cells of row ", row_.number, " are out of order"));
    }
    check_column(cell_.column, row_.number);
    next_column_ = cell_.column + 1;
    Cell cell = cell_of(text_.take());
    // Any number of cells may share one long string.
    check_text_size(text_size_ += cell.text.size());
    cell.text = std::string(trimmed(cell.text));
    if (!cell.text.empty()) row_.cells.push_back(std::move(cell));
  }

  Cell cell_of(const std::string& stored) const {
    const std::size_t column = cell_.column;
    const std::string_view type = cell_.type;
    if (type == "str" || type == "inlineStr") return {column, stored};
    if (stored.empty()) {
      return {column, cell_.has_formula ? "holds a formula that was never calculated" : "", true};
    }
    if (type == "s") return {column, std::string(workbook_.shared_string(stored))};
    if (type == "b") return {column, stored == "1" || stored == "true" ? "TRUE" : "FALSE"};
    if (type == "e") return {column, cat("holds the error ", abridged(stored)), true};
    if (type == "d") return {column, stored};
    const std::optional<std::string> number =
        number_text(trimmed(stored), cell_.kind, workbook_.date_system());
    return {column, number ? *number : cat("holds ", in_quotes(stored), " as a number"), !number};
  }

  const Workbook& workbook_;
  const RowVisitor& visit_;
  TextGatherer text_;
  Row row_;
  OpenCell cell_;
  std::size_t next_column_ = 0;
  std::size_t text_size_ = 0;
  bool goes_on_ = true;
};

}  // namespace

void read_xlsx(std::string_view bytes, const RowVisitor& visit) {
  XmlArchive archive(bytes);
  const Workbook workbook(archive);
  SheetReader sheet(workbook, visit);
  archive.parse(workbook.first_sheet(), {[&](const XmlElement& element) { sheet.start(element); },
                                         [&](std::string_view element) { sheet.end(element); },
                                         [&](std::string_view piece) { sheet.add_text(piece); }});
}

}  // namespace metagraph::cli::spreadsheet
