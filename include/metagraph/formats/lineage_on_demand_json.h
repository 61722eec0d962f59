// Lineage on demand, from and to Atlas's JSON.
#pragma once

#include "metagraph/base/json.h"
#include "metagraph/catalog/session.h"

namespace metagraph::formats {

/// `constraints` is null or {guid: {direction, depth, inputRelationsLimit, outputRelationsLimit}},
/// where what is absent or 0 has its default. The answer is that of write_lineage(), with
/// relationsOnDemand and lineageOnDemandPayload. Throws Code::InvalidParameters or
/// Code::InvalidLineageParameters if they are malformed.
json::Value lineage_on_demand(catalog::Session& session, const Guid& guid, json::Value constraints,
                              Arena& arena);

}  // namespace metagraph::formats
