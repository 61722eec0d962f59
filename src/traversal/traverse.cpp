#include "metagraph/traversal/traverse.h"

#include <algorithm>
#include <set>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/orientation.h"
#include "metagraph/graph/reader.h"

namespace metagraph::traversal {
namespace {

using graph::Direction;
using graph::Edge;
using graph::EdgeQuery;

class Traverser {
 public:
  Traverser(catalog::Session& session, const TraverseOptions& options, Arena& arena)
      : session_(session), options_(options), arena_(arena) {}

  std::pmr::vector<Visited> run(const Guid& guid) {
    const auto& start = arena_.make<graph::Record>(catalog::read_record(session_, guid, arena_));
    numbers_.add(start.id);
    met_.push_back({&start});
    // One level more than asked for, to see what the limit cuts off.
    for (Number first = 0; first < met_.size() && met_[first].depth <= options_.max_depth;) {
      const auto end = static_cast<Number>(met_.size());
      expand(first, end);
      first = end;
    }
    std::erase_if(met_, [&](const Visited& each) {
      return each.depth == 0 || each.depth > options_.max_depth || !is_shown(each);
    });
    return std::move(met_);
  }

 private:
  bool is_shown(const Visited& entity) const {
    return options_.include_deleted || !entity.record->deleted;
  }

  bool leads_the_right_way(const types::Type* relationship, graph::Symbol label,
                           Direction stored) const {
    return !options_.direction ||
           catalog::oriented(relationship, label, stored) == options_.direction ||
           (relationship != nullptr && relationship->end_links[0].symmetric);
  }

  // What to ask of each vertex. Naming the labels keeps a hub's other edges from being read.
  std::vector<EdgeQuery> make_queries() const {
    std::set<std::pair<graph::Symbol, Direction>> lanes;
    if (!options_.relationship_types) {
      lanes.emplace(graph::Symbol::None, Direction::Out);
    } else {
      for (const types::Type* type : *options_.relationship_types) {
        checkpoint();
        for (const types::Link& link : type->end_links) {
          for (const Direction stored : {Direction::Out, Direction::In}) {
            if (leads_the_right_way(type, link.label, stored)) lanes.emplace(link.label, stored);
          }
        }
      }
    }
    std::vector<EdgeQuery> queries;
    for (const auto& [label, direction] : lanes) {
      queries.push_back({{}, label, direction, false});
      if (options_.include_deleted) queries.push_back({{}, label, direction, true});
    }
    return queries;
  }

  void expand(Number first, Number end) {
    Arena level;
    std::pmr::vector<EdgeQuery> queries(&level);
    std::pmr::vector<Number> asked_by(&level);
    for (Number number = first; number < end; ++number) {
      checkpoint();
      if (number != 0 && !is_shown(met_[number])) continue;
      for (EdgeQuery query : queries_) {
        query.vertex = met_[number].record->id;
        queries.push_back(query);
        asked_by.push_back(number);
      }
    }
    std::pmr::vector<std::pair<Number, Number>> beyond(&level);
    const auto slices = graph::Reader(session_.store(), level).edges(queries);
    for (std::size_t i = 0; i < slices.size(); ++i) {
      for (const Edge& edge : slices[i]) {
        const std::optional<Number> far = follow(asked_by[i], edge);
        if (far && met_[*far].depth > options_.max_depth) beyond.emplace_back(asked_by[i], *far);
      }
    }
    // An active edge may well lead to a deleted entity here, so the next level needs the records.
    const auto records =
        graph::Reader(session_.store(), arena_).records(numbers_.ids().subspan(end));
    for (std::size_t i = 0; i < records.size(); ++i) met_[end + i].record = &records[i];
    for (const auto& [near, far] : beyond) {
      if (is_shown(met_[far])) met_[near].has_more = true;
    }
  }

  // The far end, unless the options rule the edge out.
  std::optional<Number> follow(Number near, const Edge& edge) {
    checkpoint();
    const types::Type* relationship = catalog::relationship_of(session_.types(), edge);
    const Direction stored = edge.from == met_[near].record->id ? Direction::Out : Direction::In;
    const auto& wanted = options_.relationship_types;  // Several types may share a label.
    if (!leads_the_right_way(relationship, edge.label, stored) ||
        (wanted && std::ranges::find(*wanted, relationship) == wanted->end())) {
      return std::nullopt;
    }
    const auto [far, is_new] = numbers_.add(edge.far(stored));
    if (is_new)
      met_.push_back({nullptr, met_[near].depth + 1, false, met_[near].record, relationship});
    return far;
  }

  catalog::Session& session_;
  const TraverseOptions& options_;
  Arena& arena_;
  std::vector<EdgeQuery> queries_ = make_queries();
  graph::VertexNumbers numbers_{arena_};
  std::pmr::vector<Visited> met_{&arena_};  // By number, with those that the answer leaves out.
};

}  // namespace

std::pmr::vector<Visited> traverse(catalog::Session& session, const Guid& start,
                                   const TraverseOptions& options, Arena& arena) {
  return Traverser(session, options, arena).run(start);
}

}  // namespace metagraph::traversal
