#include "metagraph/cli/export/exporter.h"

#include <future>

#include "metagraph/cli/batches.h"

namespace metagraph::cli::exporting {
namespace {

enum Column : std::uint8_t { Part, Guid, Entities, Document };

// In a select list the function gives a row at a time, and in FROM it would give them all first.
constexpr const char* kParts =
    "SELECT (e).* FROM (SELECT metagraph.export($1, $2) AS e OFFSET 0) AS parts";

}  // namespace

Exported run_export(Transaction& transaction, const Text& request, Sink& sink) {
  // The marker comes before the snapshot, so that no commit falls between two exports.
  const Text marker = transaction.value("SELECT metagraph.change_marker()");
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
  for_each_batch(transaction, kParts, {request, marker}, [&](Rows& batch) {
    if (writing.valid()) writing.get();
    writing = std::async(std::launch::async, write, std::move(batch));
  });
  if (writing.valid()) writing.get();
  sink.finish(types, exported.info);
  return exported;
}

void record_export(Transaction& transaction, const Exported& exported) {
  if (exported.entities == 0 || transaction.value("SHOW transaction_read_only") == "on") return;
  transaction.query("SELECT metagraph.record_transfer('EXPORT', $1)", {exported.info});
}

}  // namespace metagraph::cli::exporting
