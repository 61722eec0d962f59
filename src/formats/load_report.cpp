#include "metagraph/formats/load_report.h"

namespace metagraph::formats {

json::Value write_load_report(const catalog::LoadReport& report, Arena& arena) {
  json::Array errors(arena);
  for (const auto& [number, error] : report.rejected) {
    json::Object each(arena);
    each.add("row", json::integer(number, arena))
        .add("errorCode", describe(error.code()).atlas_code)
        .add("sqlState", describe(error.code()).sqlstate)
        .add("errorMessage", error.message());
    if (!error.hint().empty()) each.add("hint", error.hint());
    errors.add(each.value());
  }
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
