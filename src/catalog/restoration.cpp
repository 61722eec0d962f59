#include "metagraph/catalog/restoration.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

using graph::Direction;
using graph::Edge;
using graph::EdgeQuery;

// A query without a far end is for an end that takes a single entity.
std::vector<EdgeQuery> rival_queries(Editor& editor, const Edge& edge) {
  std::vector<EdgeQuery> queries{{edge.from, edge.label, Direction::Out, false, edge.to}};
  for (const Direction direction : {Direction::Out, Direction::In}) {
    const graph::Record& end = editor.graph().record(edge.near(direction));
    const auto [attribute, link] = view_of(editor.type_of(end), edge.label, direction);
    if (attribute == nullptr) continue;
    if (link->symmetric && direction == Direction::In) {
      queries.push_back({edge.to, edge.label, Direction::Out, false, edge.from});
    }
    if (!is_single(*attribute)) continue;
    for (const Lane& lane : lanes_of(*attribute)) queries.push_back(lane.query(end.id));
  }
  return queries;
}

}  // namespace

EdgeView view_of(const types::Type& type, graph::Symbol label, Direction direction) {
  for (const types::Attribute& attribute : type.attributes) {
    for (const types::Link& link : attribute.links) {
      if (link.label == label && (link.direction == direction || link.symmetric)) {
        return {&attribute, &link};
      }
    }
  }
  return {};
}

std::vector<Bytes> unique_keys_of(Editor& editor, const graph::Record& record) {
  std::vector<Bytes> keys;
  for (const types::Attribute* attribute : editor.type_of(record).unique_attributes) {
    const Bytes value = graph::find_field(record.attributes, attribute->symbol);
    if (!value.empty()) keys.push_back(graph::unique_key(attribute->symbol, value, editor.arena()));
  }
  return keys;
}

std::vector<graph::VertexId> namesakes_of(Editor& editor, const graph::Record& record) {
  std::vector<graph::VertexId> others;
  for (const Bytes key : unique_keys_of(editor, record)) {
    for (const graph::Holder& holder : editor.graph().holders(key)) {
      if (holder.type != record.type || holder.vertex == record.id) continue;
      editor.graph().require_shown(others.emplace_back(holder.vertex));
    }
  }
  return others;
}

void load_rivals(Editor& editor, std::span<const Edge* const> edges) {
  std::vector<EdgeQuery> queries;
  for (const Edge* edge : edges) {
    checkpoint();
    std::ranges::copy(rival_queries(editor, *edge), std::back_inserter(queries));
  }
  editor.graph().load_edges(queries);
}

const Edge* rival_of(Editor& editor, const Edge& edge) {
  const std::vector<EdgeQuery> queries = rival_queries(editor, edge);
  for (const EdgeQuery& query : queries) {
    for (const Edge* other : editor.graph().edges(query)) {
      if (query.far && other->slot != edge.slot) continue;
      editor.graph().require_shown(other->far(query.direction));
      return other;
    }
  }
  // Writers from the two ends of a symmetric relationship would not meet at any cell either.
  for (const EdgeQuery& query : std::span(queries).subspan(1)) {
    editor.graph().require_lock(query.vertex, kcv::LockMode::Edit);
  }
  return nullptr;
}

}  // namespace metagraph::catalog
