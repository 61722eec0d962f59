// What sync() returns.
#pragma once

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/catalog/sync.h"

namespace metagraph::formats {

json::Value write_sync_report(const catalog::SyncReport& report, Arena& arena);

}  // namespace metagraph::formats
