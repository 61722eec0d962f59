#include "metagraph/cli/escapes.h"

#include <nlohmann/json.hpp>

#include "metagraph/base/text.h"

namespace metagraph::cli {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string percent_encoded(std::string_view text, std::string_view also) {
  std::string encoded;
  for (const char& c : text) {
    const bool is_plain = c >= ' ' && c <= '~' && also.find(c) == std::string_view::npos;
    encoded += is_plain ? cat(c) : cat('%', hex_of({&c, 1}));
  }
  return encoded;
}

}  // namespace metagraph::cli
