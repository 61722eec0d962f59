// A tenant's counts as Atlas's metrics.
#pragma once

#include "metagraph/base/json.h"
#include "metagraph/catalog/session.h"

namespace metagraph::formats {

/// {data: {general, entity, tag, system}}. `with_subtypes` adds counts in which a type includes
/// its descendants. The members that describe a Java server are empty.
json::Value write_metrics(catalog::Session& session, bool with_subtypes, Arena& arena);

}  // namespace metagraph::formats
