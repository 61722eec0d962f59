#include "metagraph/catalog/ownership.h"

#include <algorithm>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/records.h"

namespace metagraph::catalog {

using graph::VertexId;

std::vector<Guid> softly_owned_by(const types::Type& type, const graph::Record& owner) {
  std::vector<Guid> guids;
  for (const types::Attribute& attribute : type.attributes) {
    if (!attribute.soft_reference || !attribute.def->owned_ref) continue;
    std::ranges::copy(soft_targets(attribute, owner), std::back_inserter(guids));
  }
  return guids;
}

std::vector<std::vector<VertexId>> children_of(Editor& editor, std::span<const VertexId> owners) {
  graph::Workspace& graph = editor.graph();
  std::vector<graph::EdgeQuery> queries;
  std::vector<std::size_t> asked_for;
  std::vector<Guid> guids;
  std::vector<std::size_t> named_by;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    const graph::Record& owner = graph.record(owners[i]);
    const types::Type& type = editor.type_of(owner);
    std::ranges::copy(softly_owned_by(type, owner), std::back_inserter(guids));
    for (const types::Attribute& attribute : type.attributes) {
      if (std::ranges::none_of(attribute.links, &types::Link::owned)) continue;
      for (const Lane& lane : lanes_of(attribute)) {
        if (lane.link->owned) queries.push_back(lane.query(owners[i]));
      }
    }
    asked_for.resize(queries.size(), i);
    named_by.resize(guids.size(), i);
  }
  graph.load_edges(queries);
  graph.load_guids(guids);

  std::vector<std::vector<VertexId>> children(owners.size());
  std::vector<VertexId> all;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    checkpoint();
    for (const graph::Edge* edge : graph.edges(queries[i])) {
      all.push_back(children[asked_for[i]].emplace_back(edge->far(queries[i].direction)));
    }
  }
  for (std::size_t i = 0; i < guids.size(); ++i) {
    if (const graph::Record* child = graph.find(guids[i]))
      children[named_by[i]].push_back(child->id);
  }
  graph.load_records(all);
  for (std::vector<VertexId>& each : children) {
    std::erase_if(each, [&](const VertexId& id) { return graph.record(id).deleted; });
  }
  return children;
}

void SoftOwnership::note_change(const graph::Record& before, const graph::Record& after) {
  const auto children = [&](const graph::Record& owner) {
    const std::vector<Guid> guids = softly_owned_by(editor_.type_of(owner), owner);
    return std::unordered_set(guids.begin(), guids.end());
  };
  const std::unordered_set<Guid> had = children(before);
  const std::unordered_set<Guid> has = children(after);
  for (const Guid& child : had) {
    if (has.contains(child)) continue;
    released_.push_back(child);
    adoptions_.erase({child, after.id});
  }
  for (const Guid& child : has) {
    if (!had.contains(child) && !after.deleted) adoptions_.emplace(child, after.id);
  }
}

std::vector<graph::VertexId> SoftOwnership::released() {
  std::ranges::sort(released_);
  editor_.graph().load_guids(released_);
  std::vector<graph::VertexId> ids;
  for (const Guid& guid : released_) {
    if (const graph::Record* child = editor_.graph().find(guid)) ids.push_back(child->id);
  }
  return ids;
}

bool SoftOwnership::is_adopted(const graph::VertexId& child) const {
  const Guid& guid = editor_.graph().record(child).guid;
  const auto found = adoptions_.lower_bound({guid, {}});
  return found != adoptions_.end() && found->first == guid;
}

}  // namespace metagraph::catalog
