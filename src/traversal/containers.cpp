#include "metagraph/traversal/containers.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/graph/reader.h"

namespace metagraph::traversal {
namespace {

using catalog::Lane;
using graph::Record;

// The best first.
std::vector<Lane> lanes_to_containers(const types::Type& type) {
  std::vector<Lane> lanes;
  for (const types::Attribute& attribute : type.attributes) {
    if (!catalog::is_single(attribute)) continue;
    for (const Lane& lane : catalog::lanes_of(attribute)) {
      const types::Type* relationship = lane.link->relationship;
      if (relationship != nullptr && relationship->def.ends.at(1 - lane.link->end).is_container) {
        lanes.push_back(lane);
      }
    }
  }
  const auto rank = [&](const Lane& lane) {
    const types::TypeDef& relationship = lane.link->relationship->def;
    const std::string& declarer = relationship.ends.at(lane.link->end).type;
    const auto ancestor = std::ranges::find(type.ancestors, declarer, &types::Type::name);
    return std::tuple(
        declarer == type.name() ? -1 : ancestor - type.ancestors.begin(),
        relationship.relationship_category != types::RelationshipCategory::Composition,
        std::string_view(relationship.name));
  };
  std::ranges::sort(lanes, {}, rank);
  return lanes;
}

}  // namespace

std::vector<const Record*> read_containers(catalog::Session& session,
                                           std::span<const Record> records, Arena& arena) {
  std::vector<graph::EdgeQuery> queries;
  std::vector<std::size_t> askers;
  std::map<graph::Symbol, std::vector<Lane>> lanes_by_type;
  for (std::size_t i = 0; i < records.size(); ++i) {
    checkpoint();
    const auto [lanes, is_new] = lanes_by_type.try_emplace(records[i].type);
    if (is_new) lanes->second = lanes_to_containers(session.types().at(records[i].type));
    for (const Lane& lane : lanes->second) {
      queries.push_back(lane.query(records[i].id));
      askers.push_back(i);
    }
  }
  graph::Reader reader(session.store(), arena);
  const std::vector<std::span<const graph::EdgeEnd>> slices = reader.edge_ends(queries);
  std::vector<graph::VertexId> ids;
  std::vector<std::size_t> contained;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (slices[i].empty() || (!contained.empty() && contained.back() == askers[i])) continue;
    ids.push_back(slices[i].front().far);
    contained.push_back(askers[i]);
  }
  const std::span<const Record> found = reader.records(ids);
  std::vector<const Record*> containers(records.size());
  for (std::size_t i = 0; i < found.size(); ++i) containers[contained[i]] = &found[i];
  return containers;
}

std::vector<const Record*> read_ancestry(catalog::Session& session, const Guid& guid,
                                         Arena& arena) {
  const Record start = catalog::read_record(session, guid, arena);
  std::vector<const Record*> ancestry;
  std::unordered_set<Guid> met{start.guid};
  for (const Record* at = &start;;) {
    at = read_containers(session, {at, 1}, arena).front();
    if (at == nullptr || !met.insert(at->guid).second) return ancestry;
    ancestry.push_back(at);
  }
}

}  // namespace metagraph::traversal
