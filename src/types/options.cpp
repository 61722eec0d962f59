#include "metagraph/types/options.h"

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"

namespace metagraph::types::option {
namespace {

json::Value parse_or_null(std::string_view text, Arena& arena) {
  try {
    return json::parse(text, arena);
  } catch (const Error& error) {
    if (error.code() != Code::BadRequest && error.code() != Code::LimitExceeded) throw;
    return {};
  }
}

}  // namespace

std::string_view text(const Options& options, std::string_view key) {
  const auto found = options.find(key);
  return found == options.end() ? std::string_view() : found->second;
}

bool is_true(const Options& options, std::string_view key) {
  return equal_ignoring_case(text(options, key), "true");
}

std::optional<std::int64_t> integer(const Options& options, std::string_view key) {
  return json::Value::string(text(options, key)).integer();
}

std::optional<std::vector<std::string>> names(const Options& options, std::string_view key) {
  std::vector<std::string> result;
  if (text(options, key).empty()) return result;
  Arena arena;
  const json::Value list = parse_or_null(text(options, key), arena);
  if (!list.is_array()) return std::nullopt;
  for (const json::Value name : list.elements()) {
    if (!name.is_string()) return std::nullopt;
    result.emplace_back(name.text());
  }
  return result;
}

}  // namespace metagraph::types::option
