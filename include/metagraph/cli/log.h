// The log of the gateway and the bridge, on standard error. Control characters are escaped, so a
// line is one event.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace metagraph::cli {

enum class Severity : std::uint8_t { Debug, Info, Warning, Error };

/// `level` is debug, info, warning or error.
void start_log(const std::string& level);
bool is_logged(Severity severity);
void log(Severity severity, std::string_view text);

}  // namespace metagraph::cli
