// What revert() returns.
#pragma once

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/catalog/revert.h"

namespace metagraph::formats {

/// It points into `report`.
json::Value write_revert_report(const catalog::RevertReport& report, Arena& arena);

}  // namespace metagraph::formats
