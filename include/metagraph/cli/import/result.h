// What an import did, as Atlas's import result.
#pragma once

#include "metagraph/cli/import/importer.h"

namespace metagraph::cli::importing {

/// Without processedEntities. It points into `imported`.
json::Object write_result(const Imported& imported, Arena& arena);

}  // namespace metagraph::cli::importing
