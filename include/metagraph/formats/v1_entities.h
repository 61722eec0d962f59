// Entities as the first version of Atlas's API wrote them, which old hooks still send.
#pragma once

#include <span>

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"

namespace metagraph::formats {

/// {entities, referredEntities}, where the latter are those that were nested in values.
json::Value from_v1(std::span<const json::Value> referenceables, Arena& arena);

}  // namespace metagraph::formats
