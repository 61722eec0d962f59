#include "metagraph/formats/lineage_json.h"

#include <array>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/entity_json.h"

namespace metagraph::formats {
namespace {

// In the order of LineageDirection.
constexpr std::array<std::string_view, 3> kDirections{"INPUT", "OUTPUT", "BOTH"};

}  // namespace

traversal::LineageDirection read_lineage_direction(std::string_view text) {
  for (std::size_t i = 0; i < kDirections.size(); ++i) {
    if (equal_ignoring_case(text, kDirections[i]))
      return static_cast<traversal::LineageDirection>(i);
  }
  throw Error(Code::InvalidLineageParameters,
              cat("direction is ", in_quotes(text), ", not INPUT, OUTPUT or BOTH"));
}

std::string_view name_of(traversal::LineageDirection direction) {
  return kDirections[static_cast<std::size_t>(direction)];
}

json::Value write_lineage(const traversal::Lineage& lineage, catalog::Session& session,
                          Arena& arena) {
  EntityWriter writer(session, arena);
  writer.load_headers(lineage.entities);
  json::Object headers(arena, lineage.entities.size());
  std::pmr::vector<json::Value> guids(&arena);
  guids.reserve(lineage.entities.size());
  for (const graph::Record& record : lineage.entities) {
    checkpoint();
    guids.push_back(json::guid(record.guid, arena));
    headers.add(guids.back().text(), writer.header(record));
  }
  json::Array relations(arena);
  for (const traversal::Relation& relation : lineage.relations) {
    checkpoint();
    relations.add(json::Object(arena, 3)
                      .add("fromEntityId", guids[relation.from])
                      .add("toEntityId", guids[relation.to])
                      .add("relationshipId", json::guid(relation.guid, arena))
                      .value());
  }
  return json::Object(arena, 7)
      .add("baseEntityGuid", json::guid(lineage.base, arena))
      .add("lineageDirection", name_of(lineage.direction))
      .add("lineageDepth", json::integer(lineage.depth, arena))
      .add("guidEntityMap", headers.value())
      .add("relations", relations.value())
      .add("relationsOnDemand", json::Value::object({}))
      .add("hasMore", json::Value::boolean(lineage.has_more))
      .value();
}

}  // namespace metagraph::formats
