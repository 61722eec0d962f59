#include "metagraph/catalog/relationship_cursor.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/reader.h"
#include "metagraph/graph/workspace.h"

namespace metagraph::catalog {
namespace {

using graph::Direction;
using graph::Edge;
using graph::Record;
using graph::VertexId;

struct EndKeys {
  Key guid;
  Key qualified_name;
};

EndKeys keys_of(Direction direction) {
  return direction == Direction::Out ? EndKeys{Key::FromGuid, Key::FromQualifiedName}
                                     : EndKeys{Key::ToGuid, Key::ToQualifiedName};
}

std::set<VertexId> all_vertices(Session& session, Restrictions restrictions) {
  std::set<VertexId> ids;
  for (EntityCursor cursor({std::move(restrictions)}); !cursor.done();) {
    Arena arena;
    for (const Record& record : cursor.next(session, kLargestBatch, arena)) ids.insert(record.id);
  }
  return ids;
}

void add_sources(const types::Type& relationship, Restriction& types) {
  for (const types::Link& link : relationship.end_links) {
    if (link.direction != Direction::Out) continue;
    const types::Type& source = *relationship.end_links[1 - link.end].target;
    types.values.merge(family_of(Key::TypeName, source).values);
  }
}

}  // namespace

Restrictions RelationshipCursor::on_end(Direction direction) const {
  const EndKeys keys = keys_of(direction);
  Restrictions found;
  for (const Restriction& each : restrictions_) {
    if (each.key == keys.guid) found.push_back({Key::Guid, {}, each.values});
    if (each.key == keys.qualified_name) found.push_back({Key::QualifiedName, {}, each.values});
  }
  return found;
}

void RelationshipCursor::start(Session& session) {
  const auto lead = std::ranges::find_if(
      restrictions_, [](const Restriction& each) { return each.key != Key::TypeName; });
  const bool scans = lead == restrictions_.end();
  if (!scans && lead->key == Key::Guid)
    return guids_.assign(lead->values.begin(), lead->values.end());

  EdgeFilter filter;
  if (!scans && (lead->key == Key::ToGuid || lead->key == Key::ToQualifiedName)) {
    filter.direction = Direction::In;
  }
  Restrictions near = on_end(filter.direction);
  if (Restrictions far = on_end(opposite(filter.direction)); !far.empty()) {
    filter.far_ends = all_vertices(session, std::move(far));
  }
  if (std::ranges::count(restrictions_, Key::TypeName, &Restriction::key) > 0) {
    filter.labels.emplace();
    Restriction sources{Key::TypeName};
    for (const types::Type& type : session.types().all()) {
      if (type.def.category != types::Category::Relationship ||
          !admits(restrictions_, Key::TypeName, type.name())) {
        continue;
      }
      for (const types::Link& link : type.end_links) filter.labels->insert(link.label);
      if (scans) add_sources(type, sources);
    }
    if (scans) near.push_back(std::move(sources));
  }
  ends_.emplace(EntitySelection{std::move(near)});
  edges_ = EdgeCursor(std::move(filter));
}

bool RelationshipCursor::is_selected(const types::Registry& types,
                                     const Relationship& relationship) const {
  const auto admits_end = [&](Direction direction, const Record& end) {
    const EndKeys keys = keys_of(direction);
    return admits(restrictions_, keys.guid, end.guid.bytes()) &&
           admits(restrictions_, keys.qualified_name, qualified_name(types.at(end.type), end));
  };
  const auto& [edge, from, to] = relationship;
  return restrictions_.empty() ||
         (admits(restrictions_, Key::Guid, edge.guid.bytes()) &&
          admits(restrictions_, Key::TypeName, types.at(edge.relationship).name()) &&
          admits_end(Direction::Out, from) && admits_end(Direction::In, to));
}

std::vector<Relationship> RelationshipCursor::next(Session& session, std::size_t size,
                                                   Arena& arena) {
  if (!std::exchange(started_, true)) start(session);
  std::vector<Edge> edges;
  if (ends_) {
    if (edges_.done()) {
      for (const Record& end : ends_->next(session, size, arena)) edges_.add(end.id);
    }
    edges = edges_.next(session.store(), size, arena);
    std::erase_if(edges, [](const Edge& edge) { return edge.relationship == graph::Symbol::None; });
  } else {
    const std::vector<Guid> guids = take_guids(guids_, size);
    graph::Workspace graph(session.store(), arena);
    graph.load_edge_guids(guids);
    for (const Guid& guid : guids) {
      if (const Edge* edge = graph.relationship(guid)) edges.push_back(*edge);
    }
  }

  std::vector<VertexId> ids;
  for (const Edge& edge : edges) ids.insert(ids.end(), {edge.from, edge.to});
  graph::Reader reader(session.store(), arena);
  const graph::RecordsById records(reader, std::move(ids));
  std::vector<Relationship> selected;
  for (const Edge& edge : edges) {
    checkpoint();
    const Relationship each{edge, records[edge.from], records[edge.to]};
    if (is_selected(session.types(), each)) selected.push_back(each);
  }
  return selected;
}

}  // namespace metagraph::catalog
