// Routes as a weighted graph that knows how far each place is from the target.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "metagraph/traversal/routes.h"

namespace metagraph::traversal {

/// An entity, and whether the path has counted it as a process already. What the next edge adds
/// to the depth depends on that, for the source and for an entity that is in both roles.
using Place = std::uint32_t;

constexpr Place place_of(Number entity, bool counted) { return entity * 2 + (counted ? 1 : 0); }
constexpr Number entity_at(Place place) { return place / 2; }

/// The depth in the high half and the number of edges in the low one, so no edge is free.
using Length = std::uint64_t;

constexpr std::int32_t depth_of(Length length) { return static_cast<std::int32_t>(length >> 32U); }

struct Move {
  Place to = 0;
  Length length = 0;
};

class RouteMap {
 public:
  RouteMap(const Routes& routes, Arena& arena);

  std::size_t place_count() const { return remaining_.size(); }
  /// One for each entity that comes next, those on the shortest way to the target first.
  std::span<const Move> moves(Place place) const {
    return std::span(moves_).subspan(first_[place], first_[place + 1] - first_[place]);
  }
  /// The length of that way. The place must lie on a route.
  Length remaining(Place place) const { return remaining_[place]; }

 private:
  void add_moves(std::span<const Arc> arcs, bool counted);
  void measure(Number target);

  std::pmr::vector<std::size_t> first_;
  std::pmr::vector<Move> moves_;
  std::pmr::vector<Length> remaining_;
};

}  // namespace metagraph::traversal
