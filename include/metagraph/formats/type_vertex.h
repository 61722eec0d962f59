// A type definition as the vertex that Atlas would store for it.
#pragma once

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/types/registry.h"

namespace metagraph::formats {

/// {"id": guid, "properties": {"__type.name": ..., ...},
///  "edges": [{"label", "direction": "OUT" or "IN", "vertex": guid, "typeName": its name}]}
json::Value write_type_vertex(const types::Registry& registry, const types::Type& type,
                              Arena& arena);

}  // namespace metagraph::formats
