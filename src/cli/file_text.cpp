#include "metagraph/cli/file_text.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "metagraph/base/text.h"

namespace metagraph::cli {

bool has_ending(std::string_view name, std::string_view ending) {
  return name.size() >= ending.size() &&
         equal_ignoring_case(name.substr(name.size() - ending.size()), ending);
}

bool is_utf8(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return false;
  if (std::ranges::all_of(text, [](char c) { return static_cast<signed char>(c) > 0; }))
    return true;
  try {
    std::ignore = nlohmann::json(text).dump();
    return true;
  } catch (const nlohmann::json::type_error&) {
    return false;
  }
}

std::string_view past_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  while (text.starts_with(kMark)) text.remove_prefix(kMark.size());
  return text;
}

}  // namespace metagraph::cli
