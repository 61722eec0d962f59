#include "metagraph/catalog/targets.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/links.h"
#include "metagraph/graph/reader.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {

const types::Attribute* counterpart(const types::Type& subtype, const types::Attribute& attribute) {
  const types::Attribute* own = subtype.attribute(attribute.name());
  if (own == nullptr || own->links.empty() != attribute.links.empty()) return nullptr;
  const bool is_alike = own->links.empty() ? own->type->name == attribute.type->name
                                           : own->type->kind == attribute.type->kind;
  return is_alike ? own : nullptr;
}

Bytes inherited_value(const types::Registry& types, const graph::Record& record,
                      const types::Attribute& attribute) {
  if (counterpart(types.at(record.type), attribute) == nullptr) return {};
  return graph::find_field(record.attributes, attribute.symbol);
}

std::vector<std::vector<Target>> read_targets(Session& session,
                                              std::span<const graph::Record> records,
                                              const types::Attribute& attribute,
                                              Deleted deleted_targets, Arena& arena) {
  std::vector<graph::EdgeQuery> queries;
  std::vector<std::pair<std::size_t, Lane>> asked;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const types::Attribute* own = counterpart(session.types().at(records[i].type), attribute);
    if (own == nullptr) continue;
    for (const Lane& lane : lanes_of(*own)) {
      queries.push_back(lane.query(records[i].id));
      asked.emplace_back(i, lane);
    }
  }
  graph::Reader reader(session.store(), arena);
  const std::vector<std::span<const graph::Edge>> edges = reader.edges(queries);

  std::vector<std::vector<LinkedEdge>> linked(records.size());
  std::vector<graph::VertexId> ends;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const auto& [holder, lane] = asked[i];
    for (const graph::Edge& edge : edges[i]) {
      if (is_mirror(edge, lane)) continue;
      ends.push_back(linked[holder].emplace_back(LinkedEdge{&edge, lane}).far());
    }
  }
  const graph::RecordsById far(reader, std::move(ends));

  std::vector<std::vector<Target>> targets(records.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    checkpoint();
    if (deleted_targets == Deleted::Excluded) {
      std::erase_if(linked[i], [&](const LinkedEdge& each) { return far[each.far()].deleted; });
    }
    if (is_single(attribute) && linked[i].size() > 1) {
      linked[i] = {*std::ranges::max_element(linked[i], is_less_current)};
    }
    std::ranges::sort(linked[i], listed_before);
    for (const LinkedEdge& each : linked[i]) {
      targets[i].push_back({far[each.far()].guid, each.edge->slot});
    }
  }
  return targets;
}

}  // namespace metagraph::catalog
