// Atlas's searches, each from the parameters of its route to its result. Counts are exact.
#pragma once

#include "metagraph/base/json.h"
#include "metagraph/catalog/session.h"

namespace metagraph::formats {

json::Value basic_search(catalog::Session& session, json::Value parameters, Arena& arena);

/// {searchResults, aggregationMetrics}
json::Value quick_search(catalog::Session& session, json::Value parameters, Arena& arena);

/// By the start of one attribute's value.
json::Value attribute_search(catalog::Session& session, json::Value parameters, Arena& arena);

/// With the rank of each entity.
json::Value full_text_search(catalog::Session& session, json::Value parameters, Arena& arena);

/// The entities that one attribute or edge label of an entity leads to.
json::Value related_search(catalog::Session& session, json::Value parameters, Arena& arena);

/// The relationships of one type.
json::Value relationship_search(catalog::Session& session, json::Value parameters, Arena& arena);

}  // namespace metagraph::formats
