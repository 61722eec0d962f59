#include "metagraph/formats/render_escape.h"

#include <cstdint>

#include "metagraph/base/ascii.h"
#include "metagraph/base/text.h"

namespace metagraph::formats {
namespace {

constexpr std::size_t kLongestName = 500;

bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029;
}

std::string control_escape(char32_t c) {
  if (c == '\n') return "\\n";
  if (c == '\r') return "\\r";
  if (c == '\t') return "\\t";
  std::string out = "\\u";
  for (const unsigned shift : {12U, 8U, 4U, 0U}) out += "0123456789abcdef"[(c >> shift) & 0xFU];
  return out;
}

// Mermaid reads labels as Markdown and HTML, and in those only these are safe, and only in a word.
bool is_inner_punctuation(std::string_view text, std::size_t at) {
  // Its lexer takes any line that has "direction TB" in it for a command.
  if (text[at] == ' ' && text.substr(0, at).ends_with("direction")) return false;
  return std::string_view(" _-.").find(text[at]) != std::string_view::npos && at > 0 &&
         at + 1 < text.size() && ascii::is_alphanumeric(text[at - 1]) &&
         ascii::is_alphanumeric(text[at + 1]);
}

}  // namespace

std::string printable(std::string_view name) {
  std::string out;
  for (std::size_t count = 0; !name.empty(); ++count) {
    if (count == kLongestName) return out + "...";
    const std::string_view before = name;
    const char32_t c = pop_code_point(name);
    if (is_control(c)) {
      out += control_escape(c);
    } else {
      out += before.substr(0, before.size() - name.size());
    }
  }
  return out;
}

std::string dot_escaped(std::string_view name) {
  std::string out;
  for (const char c : printable(name)) {
    if (c == '"' || c == '\\') out += '\\';
    out += c;
    if (c == '&') out += "amp;";  // Graphviz expands HTML entities in plain labels too.
  }
  return out;
}

std::string mermaid_escaped(std::string_view name) {
  const std::string text = printable(name);
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<std::uint8_t>(text[i]);
    if (byte >= 0x80 || ascii::is_alphanumeric(text[i]) || text[i] == '/' ||
        is_inner_punctuation(text, i)) {
      out += text[i];
    } else {
      out += cat('#', int{byte}, ';');
    }
  }
  return out;
}

}  // namespace metagraph::formats
