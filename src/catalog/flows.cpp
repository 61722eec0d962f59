#include "metagraph/catalog/flows.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/records.h"

namespace metagraph::catalog {
namespace {

using graph::Direction;
using graph::Edge;
using graph::Holding;
using graph::Propagation;
using graph::VertexId;

bool leaves_end_one(Propagation flow) {
  return flow == Propagation::OneToTwo || flow == Propagation::Both;
}

// Whether an entity of `type` can be the end of `relationship` that tags leave, or else enter.
bool is_on_the_way(const types::Type& type, const types::Type& relationship, int end, Way way) {
  const Propagation flow = relationship.def.propagate_tags;
  return leaves_end_one((end == 0) == (way == Way::Down) ? flow : reversed(flow)) &&
         type.is_a(*relationship.end_links[1 - end].target);
}

}  // namespace

bool carries_tags(const Edge& edge, Direction direction) {
  return !edge.deleted && leaves_end_one(direction == Direction::Out ? edge.propagation
                                                                     : reversed(edge.propagation));
}

bool may_have_tag(const types::Type& holder, const types::Type& tag) {
  return tag.allowed_entity_types.empty() ||
         std::ranges::count(tag.allowed_entity_types, &holder) > 0;
}

Flows::Flows(Editor& editor)
    : editor_(editor),
      front_end_(
          graph::edge_query({{}, editor.types().symbols().find(kOutputsLabel), Direction::Out},
                            editor.arena())
              .end),
      fetched_{std::pmr::unordered_map<VertexId, Fetched>(&editor.arena()),
               std::pmr::unordered_map<VertexId, Fetched>(&editor.arena())} {
  for (const auto& [before, after] : editor.graph().changed_carriers()) {
    checkpoint();
    if (before != nullptr) superseded_.insert(before->guid);
    if (after == nullptr) continue;
    for (const Direction end : {Direction::Out, Direction::In}) {
      planned_.emplace(after->near(end), std::pair(after, end));
    }
  }
}

std::span<const Flows::Channel> Flows::channels_of(graph::Symbol type, Way way) {
  const auto [found, is_new] = channels_.try_emplace({type, way});
  std::vector<Channel>& channels = found->second;
  if (!is_new) return channels;
  const auto add = [&](graph::Symbol label, Direction direction) {
    const Channel channel{label, direction};
    if (std::ranges::count(channels, channel) == 0) channels.push_back(channel);
  };
  for (const types::Registry* types : editor_.types_in_play()) {
    for (const types::Type& relationship : types->all()) {
      if (relationship.def.propagate_tags == Propagation::None) continue;
      for (const int end : {0, 1}) {
        if (!is_on_the_way(types->at(type), relationship, end, way)) continue;
        // In an old kind of relationship, each end writes an edge of its own.
        const types::Link& near = relationship.end_links[end];
        const types::Link& far = relationship.end_links[1 - end];
        add(near.label, near.direction);
        add(far.label, graph::opposite(far.direction));
        if (near.symmetric) add(near.label, graph::opposite(near.direction));
      }
    }
  }
  return channels;
}

void Flows::load(std::span<const Holding> holdings, Way way) {
  auto& fetched = fetched_[static_cast<std::size_t>(way)];
  std::vector<VertexId> wanted;
  for (const Holding& holding : holdings) {
    checkpoint();
    if (fetched.try_emplace(holding.holder).second && !editor_.graph().is_new(holding.holder)) {
      wanted.push_back(holding.holder);
    }
  }
  const std::vector<kcv::Slice> fronts =
      way == Way::Down ? read_fronts(wanted) : std::vector<kcv::Slice>();
  editor_.bystanders().load(wanted);
  std::vector<kcv::SliceQuery> queries;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    checkpoint();
    const VertexId& id = wanted[i];
    const std::span<const Channel> channels =
        channels_of(editor_.bystanders().record(id).type, way);
    fetched[id] = {channels, slices_.size()};
    for (const auto& [label, direction] : channels) {
      const kcv::SliceQuery query = graph::edge_query({id, label, direction}, editor_.arena());
      if (way == Way::Down && query.end <= front_end_) {
        const auto place = [&](Bytes column) {
          return std::ranges::lower_bound(fronts[i], column, {}, &kcv::Cell::column);
        };
        slices_.emplace_back(place(query.start), place(query.end));
      } else {
        places.push_back(slices_.size());
        slices_.emplace_back();
        queries.push_back(query);
      }
    }
  }
  const std::vector<kcv::Slice> rest = editor_.graph().reads().read(kcv::StoreId::Edges, queries);
  for (std::size_t i = 0; i < rest.size(); ++i) slices_[places[i]] = rest[i];
}

// A vertex's record and its downstream lineage lie together, so one probe finds both.
std::vector<kcv::Slice> Flows::read_fronts(std::span<const VertexId> ids) {
  std::vector<kcv::SliceQuery> queries;
  for (const VertexId& id : ids) {
    queries.push_back(graph::record_query(editor_.arena().make<VertexId>(id)));
    queries.back().end = front_end_;
  }
  std::vector<kcv::Slice> fronts = editor_.graph().reads().read(kcv::StoreId::Edges, queries);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (fronts[i].empty() || graph::kind_of(fronts[i][0].column) != graph::CellKind::Record)
      graph::throw_missing_record(ids[i]);
    editor_.bystanders().adopt(ids[i], fronts[i][0].value);
  }
  return fronts;
}

std::vector<Crossing> Flows::cross_edges(std::span<const Holding> holdings, Way way) {
  load(holdings, way);
  std::vector<Crossing> crossings;
  for (std::size_t i = 0; i < holdings.size(); ++i) {
    const Holding& holding = holdings[i];
    const auto try_edge = [&](const Edge& edge, Direction direction) {
      checkpoint();
      if (carries_tags(edge, way == Way::Down ? direction : graph::opposite(direction)) &&
          !graph::is_blocked(edge.extras, holding.tag)) {
        crossings.push_back({i, {edge.far(direction), holding.tag}, edge.guid});
      }
    };
    const auto& [channels, first] = fetched_[static_cast<std::size_t>(way)].at(holding.holder);
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
      for (const kcv::Cell& cell : slices_[first + channel]) {
        const Edge edge = graph::decode_edge(holding.holder, cell);
        if (!superseded_.contains(edge.guid)) try_edge(edge, channels[channel].direction);
      }
    }
    for (auto [each, end] = planned_.equal_range(holding.holder); each != end; ++each) {
      try_edge(*each->second.first, each->second.second);
    }
  }
  return crossings;
}

std::vector<Crossing> Flows::cross(std::span<const Holding> holdings, Way way) {
  std::vector<Crossing> crossings = cross_edges(holdings, way);
  if (way == Way::Up) {
    std::vector<VertexId> upstream(crossings.size());
    std::ranges::transform(crossings, upstream.begin(),
                           [](const Crossing& each) { return each.far.holder; });
    editor_.bystanders().load(upstream);
  }
  std::erase_if(crossings, [&](const Crossing& each) {
    const VertexId& left = (way == Way::Down ? holdings[each.start] : each.far).holder;
    return graph::is_blocked(editor_.bystanders().record(left).extras, each.far.tag);
  });
  return crossings;
}

}  // namespace metagraph::catalog
