// Any bytes as text that is safe where it goes.
#pragma once

#include <string>
#include <string_view>

namespace metagraph::cli {

/// As a JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// With all but printable ASCII, and all that is in `also`, as %XX.
std::string percent_encoded(std::string_view text, std::string_view also = "%");

}  // namespace metagraph::cli
