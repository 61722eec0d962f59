// Carries the rows of metagraph.export() into a file, for the command and the route alike.
#pragma once

#include <cstdint>

#include "metagraph/cli/export/sinks.h"
#include "metagraph/cli/transaction.h"

namespace metagraph::cli::exporting {

struct Exported {
  std::int64_t entities = 0;
  std::string info;  ///< Atlas's export result.
};

/// `request` is Atlas's, or NULL for the whole tenant. It holds two batches of rows at a time.
Exported run_export(Transaction& transaction, const Text& request, Sink& sink);

/// Adds it to the tenant's record, unless it was empty or the transaction cannot write.
void record_export(Transaction& transaction, const Exported& exported);

}  // namespace metagraph::cli::exporting
