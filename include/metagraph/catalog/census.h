// Counts a tenant's entities and tags, without reading a record.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

/// The key among the words of a shell's row in the directory.
constexpr std::string_view kShellKey = "@shell";

/// By exact type. A type of which there is none is left out.
using CountsByType = std::map<graph::Symbol, std::int64_t>;

struct Census {
  CountsByType active;
  CountsByType deleted;
  CountsByType shells;  ///< They count as active or deleted too.
  CountsByType tagged;  ///< The entities, in any state, that were given the tag directly.
};

/// Entities of internal types are not counted. It takes bounded memory.
Census take_census(Session& session);

}  // namespace metagraph::catalog
