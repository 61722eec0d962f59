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

// A process's inputs lie before its outputs, and there may be very many.
constexpr std::uint32_t kMostFrontCells = 16;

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

bool passes_on(graph::TagSheet& tags, const Holding& holding) {
  if (!holding.is_direct()) return tags.has(holding);
  const std::optional<graph::Tagging> tagging = tags.tagging(holding.tag);
  return tagging && tagging->spreads() && tagging->source_state != graph::SourceState::Purged;
}

bool is_stopped(Editor& editor, const Holding& holding) {
  return graph::is_blocked(editor.bystanders().record(holding.holder).extras, holding.tag);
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
      if (way == Way::Down && query.end <= front_end_ && fronts[i].size() < kMostFrontCells) {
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
    queries.back().limit = kMostFrontCells;
  }
  std::vector<kcv::Slice> fronts = editor_.graph().reads().read(kcv::StoreId::Edges, queries);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (fronts[i].empty() || graph::kind_of(fronts[i][0].column) != graph::CellKind::Record)
      graph::throw_missing_record(ids[i]);
    editor_.bystanders().adopt(ids[i], fronts[i][0].value);
  }
  return fronts;
}

template <typename Visit>
void Flows::for_each_edge(const VertexId& near, Way way, Visit visit) const {
  const auto try_edge = [&](const Edge& edge, Direction direction) {
    checkpoint();
    if (carries_tags(edge, way == Way::Down ? direction : graph::opposite(direction)))
      visit(edge, edge.far(direction));
  };
  const auto& [channels, first] = fetched_[static_cast<std::size_t>(way)].at(near);
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    for (const kcv::Cell& cell : slices_[first + channel]) {
      const Edge edge = graph::decode_edge(near, cell);
      if (!superseded_.contains(edge.guid)) try_edge(edge, channels[channel].direction);
    }
  }
  for (auto [each, end] = planned_.equal_range(near); each != end; ++each) {
    try_edge(*each->second.first, each->second.second);
  }
}

std::vector<Crossing> Flows::down_edges(std::span<const Holding> holdings) {
  load(holdings, Way::Down);
  std::vector<Crossing> crossings;
  for (std::size_t i = 0; i < holdings.size(); ++i) {
    const graph::TagId& tag = holdings[i].tag;
    for_each_edge(holdings[i].holder, Way::Down, [&](const Edge& edge, const VertexId& far) {
      if (!graph::is_blocked(edge.extras, tag)) crossings.push_back({i, {far, tag}, edge.guid});
    });
  }
  return crossings;
}

std::vector<Crossing> Flows::down(std::span<const Holding> holdings) {
  std::vector<Crossing> crossings = down_edges(holdings);
  std::erase_if(crossings,
                [&](const Crossing& each) { return is_stopped(editor_, holdings[each.start]); });
  return crossings;
}

// A process has as many tags as its inputs together, so each edge is looked at once, for the tags
// that both its ends have.
std::vector<Crossing> Flows::up(std::span<const Holding> holdings) {
  load(holdings, Way::Up);
  std::map<VertexId, std::map<graph::TagId, std::size_t>> sought;
  for (std::size_t i = 0; i < holdings.size(); ++i) sought[holdings[i].holder][holdings[i].tag] = i;
  std::vector<VertexId> upstream;
  for (const auto& each : sought) {
    for_each_edge(each.first, Way::Up,
                  [&](const Edge&, const VertexId& far) { upstream.push_back(far); });
  }
  editor_.tags().load_holders(upstream);
  editor_.bystanders().load(upstream);

  std::unordered_map<VertexId, std::vector<graph::TagId>> held;
  std::vector<Crossing> crossings;
  for (const auto& each : sought) {
    const auto& wanted = each.second;
    for_each_edge(each.first, Way::Up, [&](const Edge& edge, const VertexId& far) {
      const auto [known, is_new] = held.try_emplace(far);
      if (is_new) known->second = editor_.tags().tags_of(far);
      const std::vector<graph::TagId>& tags = known->second;
      const auto offer = [&](const graph::TagId& tag) {
        if (wanted.contains(tag) && std::ranges::binary_search(tags, tag) &&
            !graph::is_blocked(edge.extras, tag) && passes_on(editor_.tags(), {far, tag}) &&
            !is_stopped(editor_, {far, tag})) {
          crossings.push_back({wanted.at(tag), {far, tag}, edge.guid});
        }
      };
      if (tags.size() < wanted.size()) {
        std::ranges::for_each(tags, offer);
      } else {
        for (const auto& one : wanted) offer(one.first);
      }
    });
  }
  return crossings;
}

}  // namespace metagraph::catalog
