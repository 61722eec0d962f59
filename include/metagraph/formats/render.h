// Draws active lineage.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "metagraph/traversal/walk.h"

namespace metagraph::formats {

enum class RenderFormat : std::uint8_t { Text, Mermaid, Dot };

struct RenderOptions {
  RenderFormat format = RenderFormat::Text;
  std::optional<traversal::Flow> flow;  ///< None means both.
  std::int32_t max_depth = traversal::kUnlimited;
};

/// Entities come in order of their names, and the size is linear in the number of edges. The text
/// lives in the arena. `start` comes from traversal::read_starts().
std::string_view render(catalog::Session& session, traversal::Adjacency& adjacency,
                        const graph::Record& start, const RenderOptions& options, Arena& arena);

}  // namespace metagraph::formats
