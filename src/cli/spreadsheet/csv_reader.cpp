#include "metagraph/cli/spreadsheet/csv_reader.h"

#include <csv.h>

#include <algorithm>
#include <exception>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/file_text.h"

namespace metagraph::cli::spreadsheet {
namespace {

constexpr unsigned char kLenient = CSV_REPALL_NL;
constexpr unsigned char kStrict = kLenient | CSV_STRICT | CSV_STRICT_FINI;

// Removes the first line and its end from `text`, and returns the line.
std::string_view pop_line(std::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

class Parser {
 public:
  Parser(char delimiter, const RowVisitor& visit) : visit_(visit) {
    csv_init(&parser_, kStrict);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
    csv_set_blk_size(&parser_, std::size_t{256} << 10U);  // Its buffer grows by this much.
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&parser_); }

  void read(std::string_view text) {
    while (!text.empty() && goes_on_) {
      feed(pop_line(text));
      feed("\n");
    }
    if (goes_on_ && csv_fini(&parser_, nullptr, nullptr, nullptr) != 0) throw_stray_quote();
  }

 private:
  void feed(std::string_view text) {
    for (text.remove_prefix(parse(text)); !text.empty(); text.remove_prefix(parse(text))) {
      if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
      if (parser_.quoted != 0) throw_stray_quote();
      // A quote within a cell that did not start with one, as in 5" disk, can only be text.
      csv_set_opts(&parser_, kLenient);
      text.remove_prefix(parse(text.substr(0, 1)));
      csv_set_opts(&parser_, kStrict);
    }
  }

  std::size_t parse(std::string_view text) {
    const std::size_t taken = csv_parse(
        &parser_, text.data(), text.size(),
        [](void* bytes, std::size_t size, void* self) {
          guarded(self, &Parser::add_field, std::string_view(static_cast<char*>(bytes), size));
        },
        [](int, void* self) { guarded(self, &Parser::end_row); }, this);
    if (failure_) std::rethrow_exception(failure_);
    return taken;
  }

  // An exception must not pass through the library.
  template <typename... Arguments>
  static void guarded(void* self, void (Parser::*step)(Arguments...), Arguments... arguments) {
    auto& parser = *static_cast<Parser*>(self);
    try {
      if (!parser.failure_) (parser.*step)(arguments...);
    } catch (...) {
      parser.failure_ = std::current_exception();
    }
  }

  void add_field(std::string_view field) {
    const std::size_t column = row_.width++;
    if (!is_utf8(field)) {
      throw Error(Code::InvalidFile,
                  cat("row ", row_.number, " is not UTF-8 text, or has a zero byte"),
                  R"(Save the file as "CSV UTF-8", or as .xlsx.)");
    }
    const std::string_view text = trimmed(field);
    if (text.empty()) return;
    check_column(column, row_.number);
    row_.cells.push_back({column, std::string(text)});
  }

  void end_row() {
    if (!row_.cells.empty()) goes_on_ = visit_(row_);
    row_ = {.number = row_.number + 1, .width = 0};
  }

  [[noreturn]] void throw_stray_quote() const {
    throw Error(Code::InvalidFile,
                cat("row ", row_.number, ": the cell in column ", column_letters(row_.width),
                    " starts with a quote, but does not end with one"),
                "Put the whole cell in quotes, and double each quote within it.");
  }

  const RowVisitor& visit_;
  csv_parser parser_{};
  Row row_{.number = 1, .width = 0};
  bool goes_on_ = true;
  std::exception_ptr failure_;
};

}  // namespace

CsvReader::CsvReader(std::string_view bytes) : text_(past_byte_order_mark(bytes)) {
  check_text_size(bytes.size());
  std::string_view rest = text_;
  std::string_view line = pop_line(rest);
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() > 4 && equal_ignoring_case(line.substr(0, 4), "sep=")) {
    declared_delimiter_ = line[4];
    text_ = rest;
  }
}

void CsvReader::read(char delimiter, const RowVisitor& visit) const {
  Parser(delimiter, visit).read(text_);
}

}  // namespace metagraph::cli::spreadsheet
