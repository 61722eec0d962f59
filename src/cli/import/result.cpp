#include "metagraph/cli/import/result.h"

#include "metagraph/base/text.h"

namespace metagraph::cli::importing {
namespace {

std::string metric_of(std::string_view category) {
  if (category == "ENTITY") return "typedef:entitydef";
  if (category == "BUSINESS_METADATA") return "typedef:businessmetadata";
  return "typedef:" + lower_case(category);
}

json::Value write_metrics(const Imported& imported, Arena& arena) {
  std::map<std::string, std::int64_t> counts{{"documents:rejected", imported.rejected},
                                             {"references:lacking", imported.lacking_references}};
  for (const auto& [name, category] : imported.changed_types) ++counts[metric_of(category)];
  for (const auto& [type, tally] : imported.entities) {
    counts[cat("entity:", type, ":created")] = tally.created;
    counts[cat("entity:", type, ":updated")] = tally.updated;
    counts[cat("entity:", type, ":unchanged")] = tally.unchanged;
    counts[cat("entity:", type, ":deleted")] = tally.deleted;
  }
  json::Object metrics(arena);
  for (const auto& [key, count] : counts) {
    if (count > 0) metrics.add(arena.copy(key), json::integer(count, arena));
  }
  return metrics.add("duration", json::integer(imported.duration, arena)).value();
}

}  // namespace

json::Object write_result(const Imported& imported, Arena& arena) {
  return json::Object(arena)
      .add("request", imported.request)
      .add("userName", imported.role)
      .add("timeStamp", json::integer(imported.started, arena))
      .add("operationStatus", imported.rejected == 0      ? "SUCCESS"
                              : imported.entities.empty() ? "FAIL"
                                                          : "PARTIAL_SUCCESS")
      .add("metrics", write_metrics(imported, arena))
      .add_if_set("exportResult", imported.export_info);
}

}  // namespace metagraph::cli::importing
