#include "metagraph/formats/revert_report.h"

#include <array>

namespace metagraph::formats {
namespace {

// In the order of Conflict::Reason.
constexpr auto kReasons = std::to_array<std::string_view>(
    {"edited", "deleted", "name taken", "owner deleted", "owns edited", "type deleted"});

json::Value write_conflict(const catalog::Conflict& conflict, Arena& arena) {
  json::Object written(arena);
  written.add("guid", json::guid(conflict.guid, arena))
      .add("typeName", conflict.type_name)
      .add("reason", kReasons.at(static_cast<std::size_t>(conflict.reason)));
  if (conflict.qualified_name) written.add("qualifiedName", *conflict.qualified_name);
  if (!conflict.part.empty()) written.add("part", conflict.part);
  return written.value();
}

}  // namespace

json::Value write_revert_report(const catalog::RevertReport& report, Arena& arena) {
  json::Array conflicts(arena);
  for (const catalog::Conflict& each : report.conflicts) conflicts.add(write_conflict(each, arena));
  return json::Object(arena)
      .add("deleted", json::integer(report.deleted, arena))
      .add("restored", json::integer(report.restored, arena))
      .add("updated", json::integer(report.updated, arena))
      .add("edges", json::integer(report.edges, arena))
      .add("tags", json::integer(report.tags, arena))
      .add("conflicts", conflicts.value())
      .add("hasMoreConflicts",
           json::Value::boolean(report.conflict_count > std::ssize(report.conflicts)))
      .add("changeId", report.change ? json::integer(*report.change, arena) : json::Value())
      .value();
}

}  // namespace metagraph::formats
