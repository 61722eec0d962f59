#include "metagraph/traversal/neighbours.h"

#include <map>
#include <unordered_set>

#include "metagraph/base/text.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/orientation.h"
#include "metagraph/graph/reader.h"
#include "metagraph/traversal/digraph.h"
#include "metagraph/types/names.h"

namespace metagraph::traversal {
namespace {

using catalog::LinkedEdge;
using graph::Direction;
using graph::Edge;

const types::Attribute& link_attribute(const types::Type& type, std::string_view name) {
  const types::Attribute* found = type.attribute(name);
  if (found == nullptr) {
    std::vector<std::string_view> candidates;
    for (const types::Attribute& attribute : type.attributes) {
      if (!attribute.links.empty()) candidates.emplace_back(attribute.name());
    }
    throw Error(Code::UnknownAttribute,
                cat("type ", in_quotes(type.name()), " has no attribute ", in_quotes(name)),
                types::did_you_mean(name, candidates));
  }
  if (found->links.empty()) {
    throw Error(Code::InvalidParameters,
                cat("attribute ", in_quotes(name), " of type ", in_quotes(type.name()),
                    " is not stored as edges"),
                "Read its value with get.");
  }
  return *found;
}

class NeighbourReader {
 public:
  NeighbourReader(catalog::Session& session, const Guid& guid, bool include_deleted, Arena& arena)
      : types_(session.types()),
        reader_(session.store(), arena),
        start_(catalog::read_record(session, guid, arena)),
        include_deleted_(include_deleted),
        arena_(arena) {}

  std::pmr::vector<Neighbour> read(std::optional<std::string_view> attribute) {
    const types::Type& type = types_.at(start_.type);
    if (attribute) {
      add_edges_of(link_attribute(type, *attribute));
    } else {
      add_all_edges(type);
    }
    const std::span<const graph::Record> records = reader_.records(far_ends_);
    for (std::size_t i = 0; i < records.size(); ++i) found_[i].record = &records[i];
    if (!include_deleted_) {
      std::erase_if(found_, [](const Neighbour& each) { return each.record->deleted; });
    }
    return std::move(found_);
  }

 private:
  void add(const Edge& edge, Direction stored, const types::Attribute* attribute) {
    checkpoint();
    // A vertex lists an edge to itself once in each direction.
    if (edge.from == edge.to && !loops_.insert(edge.guid).second) return;
    const types::Type* relationship = catalog::relationship_of(types_, edge);
    found_.push_back(
        {&edge, attribute, relationship, catalog::oriented(relationship, edge.label, stored)});
    far_ends_.push_back(edge.far(stored));
  }

  void add_edges_of(const types::Attribute& attribute) {
    std::vector<catalog::Lane> lanes;
    std::vector<graph::EdgeQuery> queries;
    for (const catalog::Lane& lane : catalog::lanes_of(attribute)) {
      for (const bool deleted : {false, true}) {
        if (deleted && !include_deleted_) continue;
        lanes.push_back(lane);
        queries.push_back(lane.query(start_.id, deleted));
      }
    }
    const std::vector<std::span<const Edge>> slices = reader_.edges(queries);
    std::pmr::vector<LinkedEdge> linked(&arena_);
    for (std::size_t i = 0; i < slices.size(); ++i) {
      checkpoint();
      for (const Edge& edge : slices[i]) linked.push_back({&edge, lanes[i]});
    }
    interruptible_sort(linked, catalog::listed_before);
    for (const LinkedEdge& each : linked) add(*each.edge, each.lane.direction, &attribute);
  }

  void add_all_edges(const types::Type& type) {
    std::map<std::pair<graph::Symbol, Direction>, const types::Attribute*> shown_by;
    for (const types::Attribute& attribute : type.attributes) {
      for (const catalog::Lane& lane : catalog::lanes_of(attribute)) {
        shown_by.try_emplace({lane.link->label, lane.direction}, &attribute);
      }
    }
    std::vector<graph::EdgeQuery> queries{{.vertex = start_.id}};
    if (include_deleted_) queries.push_back({.vertex = start_.id, .deleted = true});
    for (const std::span<const Edge> slice : reader_.edges(queries)) {
      for (const Edge& edge : slice) {
        const Direction stored = edge.from == start_.id ? Direction::Out : Direction::In;
        add(edge, stored, shown_by[{edge.label, stored}]);
      }
    }
  }

  const types::Registry& types_;
  graph::Reader reader_;
  graph::Record start_;
  bool include_deleted_;
  Arena& arena_;
  std::pmr::vector<Neighbour> found_{&arena_};
  std::pmr::vector<graph::VertexId> far_ends_{&arena_};
  std::pmr::unordered_set<Guid> loops_{&arena_};
};

}  // namespace

std::pmr::vector<Neighbour> read_neighbours(catalog::Session& session, const Guid& guid,
                                            std::optional<std::string_view> attribute,
                                            bool include_deleted, Arena& arena) {
  return NeighbourReader(session, guid, include_deleted, arena).read(attribute);
}

}  // namespace metagraph::traversal
