// Reads a large answer in bounded memory.
#pragma once

#include <functional>
#include <string>

#include "metagraph/cli/transaction.h"

namespace metagraph::cli {

/// Reads the rows of `query`, whose last column is a document, a few megabytes at a time. `take`
/// may run statements, but not this function.
void for_each_batch(Transaction& transaction, const std::string& query, const Arguments& arguments,
                    const std::function<void(Rows&)>& take);

}  // namespace metagraph::cli
