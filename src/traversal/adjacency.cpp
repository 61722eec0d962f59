#include "metagraph/traversal/adjacency.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/records.h"

namespace metagraph::traversal {
namespace {

// A lane that is wanted, as ranges of columns: its active edges, and perhaps its deleted ones.
// There are none if the tenant lacks the label.
struct LaneQueries {
  unsigned lane;
  std::vector<kcv::SliceQuery> ranges;
};

std::vector<LaneQueries> lane_queries(const types::Registry& types, Parts parts, bool with_deleted,
                                      Arena& arena) {
  std::vector<LaneQueries> lanes;
  for (const Flow flow : {Flow::Downstream, Flow::Upstream}) {
    for (const Role role : {Role::Dataset, Role::Process}) {
      if ((parts & lane_part(flow, role)) == 0) continue;
      auto& ranges = lanes.emplace_back(LaneQueries{lane_of(flow, role)}).ranges;
      std::optional<graph::EdgeQuery> query = lineage_query(types, flow, role);
      for (const bool deleted : {false, true}) {
        if (!query || (deleted && !with_deleted)) break;
        query->deleted = deleted;
        ranges.emplace_back(graph::edge_query(*query, arena)).columns_only = true;
      }
    }
  }
  return lanes;
}

bool knows(const Node& node, unsigned lane) { return (node.known >> lane & 1U) != 0; }
bool knows_header(const Node& node) { return (node.known & kHeaderPart) != 0; }

}  // namespace

Node& Adjacency::node(const graph::VertexId& id) {
  const auto [number, is_new] = numbers_.add(id);
  if (is_new) nodes_.emplace_back(&memory_.make<Node>())->header.id = id;
  return *nodes_[number];
}

void Adjacency::forget(const graph::VertexId& id) {
  if (const std::optional<graph::Number> number = numbers_.find(id)) nodes_[*number]->known = 0;
}

void Adjacency::load(catalog::Session& session, std::span<Node* const> nodes, Parts parts) {
  Arena scratch;
  std::pmr::vector<Node*> lacking(&scratch);
  for (Node* node : nodes) {
    if ((node->known & parts) != parts) lacking.push_back(node);
  }
  if (!lacking.empty()) read(session, lacking, parts, scratch);
}

// A vertex's record and its lineage are neighbours in the store, so they are read together.
void Adjacency::read(catalog::Session& session, std::span<Node* const> nodes, Parts parts,
                     Arena& scratch) {
  const types::Registry& types = session.types();
  const std::vector<LaneQueries> lanes = lane_queries(types, parts, follows_deleted(), scratch);
  const auto wants_header = [&](const Node& node) {
    return (parts & kHeaderPart) != 0 && !knows_header(node);
  };
  std::pmr::vector<kcv::SliceQuery> queries(&scratch);
  queries.reserve(2 * nodes.size());
  for (const Node* near : nodes) {
    checkpoint();
    if (wants_header(*near)) queries.push_back(graph::record_query(near->header.id));
    for (const auto& [lane, ranges] : lanes) {
      if (knows(*near, lane)) continue;
      for (const auto& range : ranges) queries.emplace_back(range).key = near->header.id.bytes();
    }
  }

  const std::vector<kcv::Slice> slices =
      session.store().read(kcv::StoreId::Edges, queries, scratch);
  const kcv::Slice* next = slices.data();
  for (Node* near : nodes) {
    checkpoint();
    if (wants_header(*near)) set_header(*near, *next++, types);
    for (const auto& [lane, ranges] : lanes) {
      if (knows(*near, lane)) continue;
      near->lanes[lane] = far_ends({std::exchange(next, next + ranges.size()), ranges.size()});
    }
  }
  for (Node* near : nodes) near->known |= parts;  // Last, as a node may be listed twice.
}

void Adjacency::set_header(Node& near, kcv::Slice cells, const types::Registry& types) {
  if (cells.empty()) graph::throw_missing_record(near.header.id);
  const graph::Record record = graph::decode_record(near.header.id, cells[0].value);
  const types::Type& type = types.at(record.type);
  near.header = {record.id,
                 record.guid,
                 record.type,
                 record.deleted,
                 catalog::qualified_name(type, record),
                 catalog::name_of(type, record)};
  for (auto* text : {&near.header.qualified_name, &near.header.name}) {
    if (*text) *text = memory_.copy(**text);
  }
}

std::span<Node* const> Adjacency::far_ends(std::span<const kcv::Slice> slices) {
  std::size_t count = 0;
  for (const kcv::Slice slice : slices) count += slice.size();
  if (count == 0) return {};
  Node** const first = std::pmr::polymorphic_allocator<Node*>(&memory_).allocate(count);
  Node** next = first;
  for (const kcv::Slice slice : slices) {
    for (const kcv::Cell& cell : slice) {
      checkpoint();
      *next++ = &node(graph::decode_edge_column(cell.column).far);
    }
  }
  return {first, count};
}

}  // namespace metagraph::traversal
