#include "metagraph/cli/import/staging.h"

#include <algorithm>
#include <utility>

#include "metagraph/base/text.h"

namespace metagraph::cli::importing {
namespace {

constexpr std::size_t kBatchBytes = 2U << 20U;
constexpr std::size_t kBatchRows = 500;

constexpr const char* kHasLz4 =
    "SELECT 'lz4' = ANY (enumvals) FROM pg_settings WHERE name = 'default_toast_compression'";

}  // namespace

Staging::Staging(Transaction& transaction, const std::string& name)
    : transaction_(transaction), table_("pg_temp." + name) {
  transaction_.query(cat("CREATE TEMP TABLE ", table_,
                         " (number bigint PRIMARY KEY, place text, document text) ON COMMIT DROP"));
  // The default compression would take longer than the import itself.
  transaction_.query(
      cat("ALTER TABLE ", table_, " ALTER document SET ",
          transaction_.value(kHasLz4) == "t" ? "COMPRESSION lz4" : "STORAGE EXTERNAL"));
}

void Staging::add(Document document) {
  values_ += cat(batch_.empty() ? "(" : ",(", ++size_, ",$", batch_.size() + 1, ",$",
                 batch_.size() + 2, ')');
  batch_bytes_ += document.text.size();
  batch_.emplace_back(std::move(document.place));
  batch_.emplace_back(std::move(document.text));
  if (batch_bytes_ >= kBatchBytes || batch_.size() >= 2 * kBatchRows) send();
}

void Staging::send() {
  if (sending_.valid()) sending_.get();
  if (batch_.empty()) return;
  batch_bytes_ = 0;
  sending_ =
      std::async(std::launch::async,
                 [this, sql = cat("INSERT INTO ", table_, " VALUES ", std::exchange(values_, {})),
                  batch = std::exchange(batch_, {})] { transaction_.query(sql, batch); });
}

void Staging::flush() {
  send();
  if (sending_.valid()) sending_.get();
}

}  // namespace metagraph::cli::importing
