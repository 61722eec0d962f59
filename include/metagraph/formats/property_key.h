// The names of properties in Atlas's graph.
#pragma once

#include <string>
#include <string_view>

namespace metagraph::formats {

/// Replaces the characters that JanusGraph reserves.
inline std::string property_key(std::string_view key) {
  constexpr std::string_view kReserved = "{}\"$%";
  constexpr std::string_view kLetters = "ocqdp";
  std::string out;
  for (const char c : key) {
    const std::size_t found = kReserved.find(c);
    if (found != std::string_view::npos) out += '_';
    out += found == std::string_view::npos ? c : kLetters[found];
  }
  return out;
}

}  // namespace metagraph::formats
