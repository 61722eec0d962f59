// Lineage as Atlas's JSON.
#pragma once

#include <string_view>

#include "metagraph/base/json.h"
#include "metagraph/traversal/lineage.h"

namespace metagraph::formats {

/// INPUT, OUTPUT or BOTH, in any case. Throws Code::InvalidLineageParameters.
traversal::LineageDirection read_lineage_direction(std::string_view text);

std::string_view name_of(traversal::LineageDirection direction);

/// Atlas's fields, and hasMore.
json::Value write_lineage(const traversal::Lineage& lineage, catalog::Session& session,
                          Arena& arena);

}  // namespace metagraph::formats
