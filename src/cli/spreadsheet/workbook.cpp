#include "metagraph/cli/spreadsheet/workbook.h"

#include <charconv>
#include <filesystem>
#include <map>
#include <utility>

#include "metagraph/base/text.h"
#include "metagraph/cli/spreadsheet/rows.h"

namespace metagraph::cli::spreadsheet {
namespace {

constexpr std::size_t kMostFormats = 65'536;
constexpr std::size_t kLongestPartName = 1024;

// Visits the links from a part, or from the whole package if `part` is empty, each with the name
// of the part that it leads to.
void for_each_link(XmlArchive& archive, const std::filesystem::path& part,
                   const std::function<void(const XmlElement&, const std::string&)>& visit) {
  const std::filesystem::path folder = part.parent_path();
  archive.parse(folder / "_rels" / cat(part.filename().string(), ".rels"),
                {.start = [&](const XmlElement& link) {
                  const std::string_view target = link["Target"];
                  if (link.name() != "Relationship" || target.size() > kLongestPartName) return;
                  visit(link, (folder / target).lexically_normal().relative_path());
                }});
}

}  // namespace

std::optional<std::size_t> index_in(std::string_view text) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), index);
  return error == std::errc() && end == text.end() ? std::optional(index) : std::nullopt;
}

void TextGatherer::start(std::string_view element) {
  if (element == "rPh") is_in_guide_ = true;
  is_in_text_ = !is_in_guide_ && (element == "t" || element == "v");
}

void TextGatherer::end(std::string_view element) {
  if (element == "rPh") is_in_guide_ = false;
  is_in_text_ = false;
}

void TextGatherer::add(std::string_view piece) {
  if (!is_in_text_) return;
  check_text_size(text_.size() + piece.size());
  text_ += piece;
}

std::string TextGatherer::take() { return unescaped(std::exchange(text_, {})); }

Workbook::Workbook(XmlArchive& archive) {
  std::string book;
  for_each_link(archive, {}, [&](const XmlElement& link, const std::string& part) {
    if (link["Type"].ends_with("/officeDocument")) book = part;
  });
  if (book.empty()) throw_damaged_workbook("it holds no document");
  const std::string sheet_id = read_first_sheet_id(archive, book);
  std::string strings;
  std::string styles;
  for_each_link(archive, book, [&](const XmlElement& link, const std::string& part) {
    if (link["Id"] == sheet_id) first_sheet_ = part;
    if (link["Type"].ends_with("/sharedStrings")) strings = part;
    if (link["Type"].ends_with("/styles")) styles = part;
  });
  if (first_sheet_.empty()) throw_damaged_workbook("it has no sheet");
  if (!strings.empty()) read_strings(archive, strings);
  if (!styles.empty()) read_styles(archive, styles);
}

std::string Workbook::read_first_sheet_id(XmlArchive& archive, const std::string& part) {
  std::string id;
  const auto start = [&](const XmlElement& element) {
    if (element.name() == "workbookPr" &&
        (element["date1904"] == "1" || element["date1904"] == "true")) {
      date_system_ = DateSystem::From1904;
    }
    if (element.name() == "sheet" && id.empty() &&
        (element["state"].empty() || element["state"] == "visible")) {
      id = element["id"];
    }
  };
  archive.parse(part, {start});
  return id;
}

void Workbook::read_strings(XmlArchive& archive, const std::string& part) {
  TextGatherer text;
  const auto end = [&](std::string_view element) {
    text.end(element);
    if (element != "si") return;
    const std::string next = text.take();
    check_text_size(strings_.size() + next.size() + string_bounds_.size() * sizeof(std::uint32_t));
    strings_ += next;
    string_bounds_.push_back(static_cast<std::uint32_t>(strings_.size()));
  };
  archive.parse(part, {[&](const XmlElement& element) { text.start(element.name()); }, end,
                       [&](std::string_view piece) { text.add(piece); }});
}

void Workbook::read_styles(XmlArchive& archive, const std::string& part) {
  std::map<std::size_t, NumberKind> formats;
  std::string list;  // Elements of the same names are in other lists too.
  const auto start = [&](const XmlElement& element) {
    const std::size_t id = index_in(element["numFmtId"]).value_or(0);
    if (element.name() == "numFmts" || element.name() == "cellXfs") {
      list = element.name();
    } else if (list == "numFmts" && element.name() == "numFmt") {
      if (formats.size() == kMostFormats) throw_damaged_workbook("it has too many formats");
      formats[id] = kind_of_format(element["formatCode"]);
    } else if (list == "cellXfs" && element.name() == "xf") {
      styles_.push_back(formats.contains(id) ? formats[id] : kind_of_built_in_format(id));
    }
  };
  archive.parse(part, {start, [&](std::string_view element) {
                         if (element == list) list.clear();
                       }});
}

std::string_view Workbook::shared_string(std::string_view index) const {
  const std::size_t place = index_in(index).value_or(SIZE_MAX);
  if (place >= string_bounds_.size() - 1) {
    throw_damaged_workbook(cat("it lacks the shared string ", in_quotes(index)));
  }
  return std::string_view(strings_).substr(string_bounds_[place],
                                           string_bounds_[place + 1] - string_bounds_[place]);
}

NumberKind Workbook::kind_of_style(std::string_view index) const {
  const std::size_t place = index_in(index).value_or(0);
  return place < styles_.size() ? styles_[place] : NumberKind::Plain;
}

}  // namespace metagraph::cli::spreadsheet
