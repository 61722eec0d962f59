#include "metagraph/traversal/route_map.h"

#include <limits>
#include <queue>

#include "metagraph/traversal/digraph.h"

namespace metagraph::traversal {
namespace {

constexpr Length kEdge = 1;
constexpr Length kProcess = Length{1} << 32U;

}  // namespace

RouteMap::RouteMap(const Routes& routes, Arena& arena)
    : first_(&arena),
      moves_(&arena),
      remaining_(routes.entities.size() * 2, std::numeric_limits<Length>::max(), &arena) {
  first_.reserve(place_count() + 1);
  moves_.reserve(routes.arcs.size() * 2);
  std::span<const Arc> rest = routes.arcs;
  for (Number entity = 0; entity < routes.entities.size(); ++entity) {
    checkpoint();
    const auto end = std::ranges::upper_bound(rest, entity, {}, &Arc::from);
    for (const bool counted : {false, true}) add_moves({rest.begin(), end}, counted);
    rest = {end, rest.end()};
  }
  first_.push_back(moves_.size());
  measure(routes.target);

  const auto order = [&](const Move& move) {
    return std::pair(move.length + remaining_[move.to], move.to);
  };
  for (Place place = 0; place < place_count(); ++place) {
    interruptible_sort(std::span(moves_).subspan(first_[place], moves(place).size()),
                       [&](const Move& a, const Move& b) { return order(a) < order(b); });
  }
}

void RouteMap::add_moves(std::span<const Arc> arcs, bool counted) {
  first_.push_back(moves_.size());
  for (const Arc& arc : arcs) {
    checkpoint();
    const bool enters_process = arc.role == Role::Dataset;
    const Move move{place_of(arc.to, enters_process),
                    enters_process || !counted ? kProcess + kEdge : kEdge};
    // Two entities in both roles can have two edges. The first enters a process, which is never
    // worse unless it is longer.
    if (moves_.size() == first_.back() || entity_at(moves_.back().to) != arc.to) {
      moves_.push_back(move);
    } else if (move.length < moves_.back().length) {
      moves_.back() = move;
    }
  }
}

// Dijkstra's algorithm, backwards.
void RouteMap::measure(Number target) {
  struct Arrival {
    Place to;
    Move back;
  };
  Arena scratch;
  std::pmr::vector<Arrival> arrivals(&scratch);
  arrivals.reserve(moves_.size());
  for (Place place = 0; place < place_count(); ++place) {
    checkpoint();
    for (const Move& move : moves(place)) arrivals.push_back({move.to, {place, move.length}});
  }
  interruptible_sort(arrivals, [](const Arrival& a, const Arrival& b) { return a.to < b.to; });

  using Entry = std::pair<Length, Place>;
  std::priority_queue queue{std::greater<>(), std::pmr::vector<Entry>(&scratch)};
  const auto offer = [&](Place place, Length length) {
    if (length >= remaining_[place]) return;
    remaining_[place] = length;
    queue.emplace(length, place);
  };
  for (const bool counted : {false, true}) offer(place_of(target, counted), 0);
  while (!queue.empty()) {
    const auto [length, place] = queue.top();
    queue.pop();
    if (length > remaining_[place]) continue;
    for (auto arrival = std::ranges::lower_bound(arrivals, place, {}, &Arrival::to);
         arrival != arrivals.end() && arrival->to == place; ++arrival) {
      checkpoint();
      offer(arrival->back.to, length + arrival->back.length);
    }
  }
}

}  // namespace metagraph::traversal
