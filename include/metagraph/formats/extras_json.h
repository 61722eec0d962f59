// An entity's custom and business attributes as JSON objects, which are empty if it has none.
#pragma once

#include "metagraph/base/json.h"
#include "metagraph/graph/elements.h"
#include "metagraph/types/registry.h"

namespace metagraph::formats {

json::Value write_custom_attributes(const graph::Record& record, Arena& arena);

/// {metadata: {attribute: value}}
json::Value write_business_attributes(const graph::Record& record, const types::Registry& types,
                                      Arena& arena);

}  // namespace metagraph::formats
