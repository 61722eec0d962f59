#include "metagraph/formats/load_report.h"

namespace metagraph::formats {

json::Value write_rejected_row(const catalog::RejectedRow& rejected, Arena& arena) {
  const Error& error = rejected.error;
  json::Object written(arena);
  written.add("row", json::integer(rejected.number, arena))
      .add("errorCode", describe(error.code()).atlas_code)
      .add("sqlState", describe(error.code()).sqlstate)
      .add("errorMessage", error.message());
  if (!error.hint().empty()) written.add("hint", error.hint());
  return written.value();
}

json::Value write_load_report(const catalog::LoadReport& report, Arena& arena) {
  json::Array errors(arena);
  for (const catalog::RejectedRow& row : report.rejected)
    errors.add(write_rejected_row(row, arena));
  return json::Object(arena)
      .add("rows", json::integer(report.rows, arena))
      .add("created", json::integer(report.created, arena))
      .add("updated", json::integer(report.updated, arena))
      .add("unchanged", json::integer(report.unchanged, arena))
      .add("deleted", json::integer(report.deleted, arena))
      .add("skippedReferences", json::integer(report.skipped_references, arena))
      .add("rejected", json::integer(report.rejected_count, arena))
      .add("errors", errors.value())
      .add("hasMoreErrors",
           json::Value::boolean(report.rejected_count > std::ssize(report.rejected)))
      .value();
}

}  // namespace metagraph::formats
