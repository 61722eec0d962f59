#include "metagraph/cli/import/splitter.h"

#include <algorithm>
#include <array>
#include <utility>

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/file_text.h"

namespace metagraph::cli::importing {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";
// With the bytes of a byte order mark, which joining files leaves between documents.
constexpr std::string_view kFiller = " \t\r\n\xEF\xBB\xBF";

[[noreturn]] void throw_not_utf8(std::string_view place) {
  throw Error(Code::InvalidFile, cat(place, ": it is not UTF-8 text"),
              "Give a ZIP, or JSON that is saved as UTF-8.");
}

void check_utf8(const Document& document) {
  if (!is_utf8(document.text)) throw_not_utf8(document.place);
}

void append(Document& document, std::string_view more) {
  if (more.size() > kLargestDocument - document.text.size()) {
    throw Error(
        Code::LimitExceeded,
        cat(document.place, ": a document may have ", kLargestDocument >> 20U, " MB at most"),
        "Give each entity a line, or an element of an array, of its own.");
  }
  document.text += more;
}

void for_each_piece(const ByteSource& source, const std::function<void(std::string_view)>& take) {
  std::array<char, 32U << 10U> buffer;  // Not cleared: a ZIP may have millions of small entries.
  while (const std::size_t size = source(buffer)) take({buffer.data(), size});
}

bool has_temporary_guid(std::string_view text) {
  constexpr std::string_view kKey = R"("guid")";
  for (std::size_t at = 0; (at = text.find(kKey, at)) != std::string_view::npos;) {
    at = text.find_first_not_of(" \t\r\n:", at + kKey.size());
    if (at != std::string_view::npos && text.substr(at).starts_with("\"-")) return true;
  }
  return false;
}

bool is_bare_entity(const Document& document) {
  Arena arena;
  try {
    return parse_document(document, arena).find("typeName") != nullptr;
  } catch (const Error&) {
    return false;  // The server will say what is wrong with it.
  }
}

void split_lines(const std::string& name, const ByteSource& source, const DocumentSink& sink) {
  std::int64_t line = 1;
  Document open{cat(name, ", line 1"), {}};
  const auto close = [&] {
    Document whole = std::exchange(open, {cat(name, ", line ", line), {}});
    check_utf8(whole);
    whole.text.erase(0, whole.text.find_first_not_of(kFiller));
    if (!whole.text.empty()) sink(std::move(whole));
  };
  for_each_piece(source, [&](std::string_view piece) {
    for (;;) {
      const auto* end = std::ranges::find_if(piece, [](char c) { return c == '\n' || c == '\r'; });
      append(open, {piece.begin(), end});
      if (end == piece.end()) return;
      line += *end == '\n' ? 1 : 0;
      close();
      piece = {end + 1, piece.end()};
    }
  });
  close();
}

class ValueSplitter {
 public:
  ValueSplitter(const std::string& name, const DocumentSink& sink) : name_(name), sink_(sink) {}

  void feed(std::string_view piece) {
    if (piece.find('\0') != std::string_view::npos) throw_not_utf8(name_);
    while (!piece.empty()) {
      piece.remove_prefix(is_open_ ? read_value(piece) : read_between_values(piece));
    }
  }

  void finish() const {
    if (!is_open_ && !in_array_) return;
    throw Error(Code::InvalidFile, cat(is_open_ ? open_.place : name_, ": the JSON does not end"),
                "The file is cut short, or lacks a closing bracket.");
  }

 private:
  std::size_t read_between_values(std::string_view piece) {
    const char c = piece.front();
    if (c == '{' || (in_array_ && (c == '[' || c == '"'))) {
      is_open_ = true;
      open_ = {cat(name_, ", line ", line_, in_array_ ? cat(", element ", ++elements_) : ""), {}};
      return 0;
    }
    if (c == '[') {
      in_array_ = true;
      elements_ = 0;
    } else if (c == ']' && in_array_) {
      close_array();
    } else if (c == '\n') {
      ++line_;
    } else if (kFiller.find(c) == std::string_view::npos && !(c == ',' && in_array_)) {
      const std::string_view word = piece.substr(0, piece.find_first_of(kSpaces));
      const Document found{cat(name_, ", line ", line_), std::string(utf8_prefix(word, 40))};
      check_utf8(found);
      throw Error(Code::InvalidFile,
                  cat(found.place, ": ", in_quotes(found.text), " starts no JSON document"),
                  "Give a ZIP, JSON or JSON Lines.");
    }
    return 1;
  }

  std::size_t read_value(std::string_view piece) {
    std::size_t size = 0;
    bool is_whole = false;
    while (size < piece.size() && !is_whole) {
      const char c = piece[size++];
      if (in_string_) {
        if (c == '\n') {
          throw Error(Code::InvalidFile, cat(name_, ", line ", line_, ": a string does not end"));
        }
        in_string_ = is_escaped_ || c != '"';
        is_escaped_ = !is_escaped_ && c == '\\';
      } else if (c == '"') {
        in_string_ = true;
      } else if (c == '{' || c == '[') {
        ++depth_;
      } else if (c == '}' || c == ']') {
        --depth_;
      } else if (c == '\n') {
        ++line_;
      }
      is_whole = depth_ == 0 && !in_string_;
    }
    append(open_, piece.substr(0, size));
    if (is_whole) close_value();
    return size;
  }

  void close_value() {
    is_open_ = false;
    check_utf8(open_);
    if (!in_array_ || !has_temporary_guid(open_.text) || !is_bare_entity(open_)) {
      sink_(std::move(open_));
      return;
    }
    if (linked_.text.empty()) linked_.place = open_.place;
    append(linked_, linked_.text.empty() ? "[" : ",");
    append(linked_, open_.text);
  }

  void close_array() {
    in_array_ = false;
    if (linked_.text.empty()) return;
    append(linked_, "]");
    sink_(std::exchange(linked_, {}));
  }

  const std::string& name_;
  const DocumentSink& sink_;
  std::int64_t line_ = 1;
  std::int64_t elements_ = 0;
  std::int64_t depth_ = 0;
  bool in_array_ = false;
  bool is_open_ = false;
  bool in_string_ = false;
  bool is_escaped_ = false;
  Document open_;
  Document linked_;  // A temporary guid holds within one document only.
};

}  // namespace

void split_documents(const std::string& name, const ByteSource& source, const DocumentSink& sink) {
  const std::string_view ending = std::string_view(name).substr(name.rfind('.') + 1);
  if (equal_ignoring_case(ending, "jsonl") || equal_ignoring_case(ending, "ndjson")) {
    split_lines(name, source, sink);
    return;
  }
  ValueSplitter splitter(name, sink);
  for_each_piece(source, [&](std::string_view piece) { splitter.feed(piece); });
  splitter.finish();
}

Document whole_document(const std::string& name, const ByteSource& source) {
  Document document{name, {}};
  for_each_piece(source, [&](std::string_view piece) { append(document, piece); });
  check_utf8(document);
  document.text.erase(0, document.text.find_first_not_of(kFiller));
  return document;
}

json::Value parse_document(const Document& document, Arena& arena) {
  constexpr std::ptrdiff_t kMostValues = 2'000'000;
  try {
    const auto starts_value = [](char c) { return c == ',' || c == '{' || c == '['; };
    if (std::ranges::count_if(document.text, starts_value) > kMostValues) {
      throw Error(Code::LimitExceeded, cat("it has more than ", kMostValues, " values"));
    }
    return json::parse(document.text, arena);
  } catch (const Error& error) {
    throw error.within(document.place);
  }
}

}  // namespace metagraph::cli::importing
