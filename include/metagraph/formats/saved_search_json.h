// Saved searches as Atlas's JSON.
#pragma once

#include "metagraph/base/json.h"
#include "metagraph/catalog/saved_searches.h"

namespace metagraph::formats {

/// {guid, name, ownerName, searchType, searchParameters, uiParameters}. A field of the wrong shape
/// throws Code::InvalidParameters. The result points into the JSON and the arena.
catalog::SavedSearch read_saved_search(json::Value search, Arena& arena);

/// The object `parameters` as a saved search keeps it.
std::string_view stored_parameters(json::Value parameters, Arena& arena);

json::Value write_saved_search(const catalog::SavedSearch& search, Arena& arena);

/// The result of the basic or the DSL search that it holds.
json::Value run_saved_search(catalog::Session& session, const catalog::SavedSearch& search,
                             Arena& arena);

}  // namespace metagraph::formats
