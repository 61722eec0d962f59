// The two languages in which Atlas's import request changes entities on their way in.
// Everything here throws Error.
#pragma once

#include <set>
#include <string>

#include "metagraph/cli/import/draft.h"
#include "metagraph/cli/import/splitter.h"

namespace metagraph::cli::importing {

/// It points into the JSON and the surroundings from which it was read.
struct Transforms {
  std::vector<Edit> edits;     ///< Each entity goes through all, in order.
  std::set<std::string> tags;  ///< Those that they may add.
};

/// The option `transforms`: {type: {attribute or "*": [step]}}.
void add_steps(json::Value option, const Surroundings& surroundings, Transforms& transforms);

/// The option `transformers`: [{conditions: {"type.attribute": test}, action: {the same: action}}].
void add_rules(json::Value option, const Surroundings& surroundings, Transforms& transforms);

/// Leaves what is not JSON as it is, for the server to reject.
void transform(Document& document, const Transforms& transforms);

}  // namespace metagraph::cli::importing
