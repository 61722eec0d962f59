#include "metagraph/cli/export/exporter.h"

#include <algorithm>
#include <future>

#include "metagraph/base/text.h"

namespace metagraph::cli::exporting {
namespace {

enum Column : std::uint8_t { Part, Guid, Entities, Document };

// Small rows may be followed by tables of thousands of columns.
constexpr std::size_t kMostRows = 64;
constexpr std::size_t kBatchBytes = 2U << 20U;

// In a select list the function gives a row at a time, and in FROM it would give them all first.
constexpr const char* kCursor =
    "DECLARE export NO SCROLL CURSOR FOR "
    "SELECT (e).* FROM (SELECT metagraph.export($1, $2) AS e OFFSET 0) AS parts";

std::size_t next_size(const Rows& batch) {
  std::size_t largest = 1;
  for (const std::vector<Text>& row : batch.rows)
    largest = std::max(largest, row[Document]->size());
  return std::clamp<std::size_t>(kBatchBytes / largest, 1, kMostRows);
}

}  // namespace

Exported run_export(Transaction& transaction, const Text& request, Sink& sink) {
  // The marker comes before the snapshot, so that no commit falls between two exports.
  transaction.query(kCursor, {request, transaction.value("SELECT metagraph.change_marker()")});
  Exported exported;
  std::string types;
  const auto write = [&](const Rows& batch) {
    for (const std::vector<Text>& row : batch.rows) {
      if (row[Part] == "entity") sink.add_entity(*row[Guid], *row[Document]);
      if (row[Part] == "types") types = *row[Document];
      if (row[Part] == "info") exported.info = *row[Document];
      exported.entities += std::stoll(*row[Entities]);
    }
  };
  // One batch is packed while the server reads the next.
  std::future<void> writing;
  for (std::size_t size = 1;;) {
    Rows batch = transaction.query(cat("FETCH ", size, " FROM export"));
    if (writing.valid()) writing.get();
    if (batch.rows.empty()) break;
    size = next_size(batch);
    writing = std::async(std::launch::async, write, std::move(batch));
  }
  transaction.query("CLOSE export");
  sink.finish(types, exported.info);
  return exported;
}

void record_export(Transaction& transaction, const Exported& exported) {
  if (exported.entities == 0 || transaction.value("SHOW transaction_read_only") == "on") return;
  transaction.query("SELECT metagraph.record_transfer('EXPORT', $1)", {exported.info});
}

}  // namespace metagraph::cli::exporting
