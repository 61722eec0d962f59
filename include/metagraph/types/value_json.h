// Stored attribute values as Atlas's JSON. Results point into the stored bytes and the types.
#pragma once

#include "metagraph/base/json.h"
#include "metagraph/graph/symbols.h"
#include "metagraph/types/type.h"

namespace metagraph::types {

/// A value that is not set is null, or [] if it is an array of structs.
json::Value value_json(const DataType& type, Bytes stored, const graph::Symbols& symbols,
                       Arena& arena);

/// Adds to `out` every attribute of `type` that is not stored as edges, whether set or not.
void add_attributes(json::Object& out, const Type& type, Bytes fields,
                    const graph::Symbols& symbols, Arena& arena);

}  // namespace metagraph::types
