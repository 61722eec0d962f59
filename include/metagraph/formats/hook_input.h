// Reads the messages of Atlas's hooks. Results point into the JSON and the arena.
#pragma once

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/catalog/hooks.h"

namespace metagraph::formats {

/// A message, bare or in an envelope that is neither compressed nor split. Throws
/// Code::InvalidParameters if it is of no known kind or shape.
catalog::HookMessage read_hook_message(json::Value record, Arena& arena);

}  // namespace metagraph::formats
