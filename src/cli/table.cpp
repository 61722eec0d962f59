#include "metagraph/cli/table.h"

#include <algorithm>
#include <cwchar>
#include <utility>

#include "metagraph/base/text.h"
#include "metagraph/formats/render_escape.h"

namespace metagraph::cli {
namespace {

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const int own = wcwidth(static_cast<wchar_t>(pop_code_point(text)));
    width += own < 0 ? 1 : static_cast<std::size_t>(own);
  }
  return width;
}

}  // namespace

void print_table(std::ostream& out, const Rows& table, Headings headings) {
  std::vector<std::vector<std::string>> lines;
  if (headings == Headings::Shown) lines.push_back(table.columns);
  for (const std::vector<Text>& row : table.rows) {
    std::vector<std::string>& line = lines.emplace_back();
    for (const Text& cell : row) line.push_back(formats::printable(cell.value_or("")));
  }
  std::vector<std::size_t> widths(table.columns.size());
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], width_of(line[i]));
  }
  for (const auto& line : lines) {
    std::size_t gap = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (!line[i].empty()) out << std::string(std::exchange(gap, 0), ' ') << line[i];
      gap += widths[i] - width_of(line[i]) + 2;
    }
    out << '\n';
  }
}

}  // namespace metagraph::cli
