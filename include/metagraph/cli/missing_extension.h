// How a database without the extension answers the program's statements.
#pragma once

#include <string_view>

namespace metagraph::cli {

/// The statements name nothing else that can be missing in these ways. DROP EXTENSION leaves the
/// schema behind, and then it is a function that is missing.
inline bool lacks_extension(std::string_view sqlstate, std::string_view message) {
  const std::string_view first_line = message.substr(0, message.find('\n'));
  return sqlstate == "3F000" || sqlstate == "42P01" ||
         (sqlstate == "42883" && first_line.find("metagraph.") != std::string_view::npos);
}

}  // namespace metagraph::cli
