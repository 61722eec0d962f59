// What load() returns.
#pragma once

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/catalog/loader.h"

namespace metagraph::formats {

/// {row, errorCode, sqlState, errorMessage, hint}. It points into `rejected`.
json::Value write_rejected_row(const catalog::RejectedRow& rejected, Arena& arena);

/// It points into `report`.
json::Value write_load_report(const catalog::LoadReport& report, Arena& arena);

}  // namespace metagraph::formats
