// Keeps a name from being read as a drawing's syntax.
#pragma once

#include <string>
#include <string_view>

namespace metagraph::formats {

/// One line: control characters become escapes such as \n and \u001b. A name of more than 500
/// characters ends in "...", because Graphviz and Mermaid refuse very long labels.
std::string printable(std::string_view name);

/// printable(name), for use between double quotes.
std::string dot_escaped(std::string_view name);
std::string mermaid_escaped(std::string_view name);

}  // namespace metagraph::formats
