// DSL searches as Atlas's JSON.
#pragma once

#include "metagraph/base/json.h"
#include "metagraph/search/dsl_answer.h"

namespace metagraph::formats {

/// Runs {query, typeName, classification, limit, offset}, and returns Atlas's search result with
/// the further field hasMore.
json::Value dsl_search(catalog::Session& session, json::Value parameters, Arena& arena);

/// One row as an object by label. It points into the plan and the cells.
json::Value write_selected(const search::dsl::Plan& plan, search::dsl::Cells cells,
                           const types::Registry& types, Arena& arena);

}  // namespace metagraph::formats
