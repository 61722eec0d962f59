// What load() returns.
#pragma once

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/catalog/loader.h"

namespace metagraph::formats {

/// It points into `report`.
json::Value write_load_report(const catalog::LoadReport& report, Arena& arena);

}  // namespace metagraph::formats
