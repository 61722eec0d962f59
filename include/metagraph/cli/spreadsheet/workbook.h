// What the cells of an .xlsx sheet refer to: the workbook's shared strings, formats and calendar.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/cli/spreadsheet/xlsx_values.h"
#include "metagraph/cli/spreadsheet/xml_archive.h"

namespace metagraph::cli::spreadsheet {

/// None unless all of `text` is digits.
std::optional<std::size_t> index_in(std::string_view text);

/// Gathers a stored value, or the runs of a string without their phonetic guides.
class TextGatherer {
 public:
  void start(std::string_view element);
  void end(std::string_view element);
  void add(std::string_view piece);
  /// What it has gathered since the last call.
  std::string take();

 private:
  std::string text_;
  bool is_in_text_ = false;
  bool is_in_guide_ = false;
};

class Workbook {
 public:
  explicit Workbook(XmlArchive& archive);

  /// The part that holds the first sheet that is not hidden.
  const std::string& first_sheet() const { return first_sheet_; }
  DateSystem date_system() const { return date_system_; }
  /// Each takes a cell's attribute or value as it is stored.
  std::string_view shared_string(std::string_view index) const;
  NumberKind kind_of_style(std::string_view index) const;

 private:
  std::string read_first_sheet_id(XmlArchive& archive, const std::string& part);
  void read_strings(XmlArchive& archive, const std::string& part);
  void read_styles(XmlArchive& archive, const std::string& part);

  std::string first_sheet_;
  DateSystem date_system_ = DateSystem::From1900;
  std::string strings_;                          // One after another.
  std::vector<std::uint32_t> string_bounds_{0};  // Where each starts, and the last ends.
  std::vector<NumberKind> styles_;
};

}  // namespace metagraph::cli::spreadsheet
