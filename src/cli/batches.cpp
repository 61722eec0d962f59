#include "metagraph/cli/batches.h"

#include <algorithm>

#include "metagraph/base/text.h"

namespace metagraph::cli {

void for_each_batch(Transaction& transaction, const std::string& query, const Arguments& arguments,
                    const std::function<void(Rows&)>& take) {
  constexpr std::size_t kBatchBytes = 2U << 20U;
  constexpr std::size_t kMostRows = 64;  // Small documents may be followed by huge ones.
  transaction.query("DECLARE batches NO SCROLL CURSOR FOR " + query, arguments);
  for (std::size_t size = 1;;) {
    Rows batch = transaction.query(cat("FETCH ", size, " FROM batches"));
    if (batch.rows.empty()) break;
    std::size_t largest = 1;
    for (const std::vector<Text>& row : batch.rows) largest = std::max(largest, row.back()->size());
    size = std::clamp<std::size_t>(kBatchBytes / largest, 1, kMostRows);
    take(batch);
  }
  transaction.query("CLOSE batches");
}

}  // namespace metagraph::cli
