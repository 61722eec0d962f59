#include "metagraph/formats/sync_report.h"

namespace metagraph::formats {

json::Value write_sync_report(const catalog::SyncReport& report, Arena& arena) {
  json::Array kept(arena);
  for (const Guid& guid : report.kept) kept.add(json::guid(guid, arena));
  return json::Object(arena)
      .add("rows", json::integer(report.load.rows, arena))
      .add("created", json::integer(report.load.created, arena))
      .add("updated", json::integer(report.load.updated, arena))
      .add("unchanged", json::integer(report.load.unchanged, arena))
      .add("restored", json::integer(report.restored, arena))
      .add("deleted", json::integer(report.load.deleted, arena))
      .add("released", json::integer(report.released, arena))
      .add("removedValues", json::integer(report.removed_values, arena))
      .add("removedEdges", json::integer(report.removed_edges, arena))
      .add("kept", json::integer(report.kept_count, arena))
      .add("keptGuids", kept.value())
      .add("changeId", report.change ? json::integer(*report.change, arena) : json::Value())
      .value();
}

}  // namespace metagraph::formats
