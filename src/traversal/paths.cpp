// Yen's algorithm, made lazy. Every path that has not been found yet leaves the tree of those that
// have at some fork. Forks wait in order of a lower bound, and only the first is searched.
#include "metagraph/traversal/paths.h"

#include <algorithm>
#include <limits>
#include <queue>
#include <tuple>

#include "metagraph/base/interrupt.h"
#include "metagraph/traversal/route_map.h"

namespace metagraph::traversal {
namespace {

constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

// A node of that tree: the start of a path that has been found.
struct Prefix {
  std::uint32_t parent = kNone;
  Place place = 0;
  Length length = 0;
  Place followed_by = kNone;  // On the path that it was first found in.
  bool is_current = false;
};

// The paths that go on from a prefix by one of its moves.
struct Fork {
  Length bound = 0;
  std::uint32_t prefix = 0;
  std::uint32_t move = 0;
  bool is_exact = false;

  // Among equals the newest prefix comes first, because it is nearest to the current one.
  bool operator>(const Fork& other) const {
    return std::tie(bound, other.prefix, move) > std::tie(other.bound, prefix, other.move);
  }
};

struct Visit {
  std::uint64_t search = 0;  // The last one that came here.
  Length length = 0;
  Place previous = kNone;
};

class PathFinder {
 public:
  PathFinder(const Routes& routes, Arena& arena)
      : map_(routes, arena),
        target_(routes.target),
        arena_(arena),
        blocked_by_(routes.entities.size(), kNone, &arena),
        visits_(map_.place_count(), &arena) {
    prefixes_.push_back({.place = place_of(Routes::kSource, false)});
    offer_fork(0, 0);
  }

  std::optional<Path> next() {
    while (!forks_.empty()) {
      checkpoint();
      const Fork fork = forks_.top();
      forks_.pop();
      if (!fork.is_exact) offer_fork(fork.prefix, fork.move + 1);
      make_current(fork.prefix);
      const std::optional<Place> end = search(fork);
      if (!end) continue;
      if (visits_[*end].length == fork.bound) return accept(fork.prefix, *end);
      forks_.push({visits_[*end].length, fork.prefix, fork.move, true});
    }
    return std::nullopt;
  }

 private:
  // Moves are in order of their bounds, so a prefix needs just one of them in the queue.
  void offer_fork(std::uint32_t number, std::uint32_t move) {
    const Prefix& prefix = prefixes_[number];
    const std::span<const Move> moves = map_.moves(prefix.place);
    if (move < moves.size() && moves[move].to == prefix.followed_by) ++move;
    if (move >= moves.size()) return;
    forks_.push(
        {prefix.length + moves[move].length + map_.remaining(moves[move].to), number, move});
  }

  bool is_blocked(Place place) const {
    const std::uint32_t prefix = blocked_by_[entity_at(place)];
    return prefix != kNone && prefixes_[prefix].is_current;
  }

  // Blocks the entities of this prefix instead of the last one's, touching only where they differ.
  void make_current(std::uint32_t number) {
    std::uint32_t shared = number;
    for (; shared != kNone && !prefixes_[shared].is_current; shared = prefixes_[shared].parent) {
      checkpoint();
      prefixes_[shared].is_current = true;
      blocked_by_[entity_at(prefixes_[shared].place)] = shared;
    }
    for (; current_ != shared; current_ = prefixes_[current_].parent) {
      checkpoint();
      prefixes_[current_].is_current = false;
    }
    current_ = number;
  }

  // A* for the fork's shortest path, which it leaves in visits_. Returns where that ends.
  std::optional<Place> search(const Fork& fork) {
    ++search_;
    open_.clear();
    met_.clear();
    const Prefix& prefix = prefixes_[fork.prefix];
    take(map_.moves(prefix.place)[fork.move], kNone, prefix.length);
    while (!open_.empty()) {
      std::ranges::pop_heap(open_, std::greater<>());
      const auto [bound, remaining, place] = open_.back();
      open_.pop_back();
      if (entity_at(place) == target_) return place;
      const Length length = visits_[place].length;
      if (length + remaining < bound) continue;
      for (const Move& move : map_.moves(place)) take(move, place, length);
    }
    // These are dead ends for as long as this prefix is in the way.
    for (const Number entity : met_) blocked_by_[entity] = fork.prefix;
    return std::nullopt;
  }

  void take(const Move& move, Place from, Length so_far) {
    checkpoint();
    Visit& visit = visits_[move.to];
    const Length length = so_far + move.length;
    if (is_blocked(move.to) || (visit.search == search_ && visit.length <= length)) return;
    visit = {search_, length, from};
    met_.push_back(entity_at(move.to));
    open_.emplace_back(length + map_.remaining(move.to), map_.remaining(move.to), move.to);
    std::ranges::push_heap(open_, std::greater<>());
  }

  // Adds what search() found to the tree.
  Path accept(std::uint32_t prefix, Place end) {
    const auto tip = static_cast<std::uint32_t>(prefixes_.size());
    Place after = kNone;
    for (Place place = end; place != kNone; place = visits_[place].previous) {
      checkpoint();
      prefixes_.push_back({kNone, place, visits_[place].length, std::exchange(after, place)});
    }
    std::reverse(prefixes_.begin() + tip, prefixes_.end());
    for (std::uint32_t number = tip; number < prefixes_.size(); ++number) {
      checkpoint();
      prefixes_[number].parent = std::exchange(prefix, number);
      offer_fork(number, 0);
    }

    auto& entities = arena_.make<std::pmr::vector<Number>>(&arena_);
    for (; prefix != kNone; prefix = prefixes_[prefix].parent) {
      checkpoint();
      entities.push_back(entity_at(prefixes_[prefix].place));
    }
    std::ranges::reverse(entities);
    return {depth_of(visits_[end].length), entities};
  }

  RouteMap map_;
  Number target_;
  Arena& arena_;
  std::pmr::vector<Prefix> prefixes_{&arena_};
  std::priority_queue<Fork, std::pmr::vector<Fork>, std::greater<>> forks_{
      std::greater<>(), std::pmr::vector<Fork>(&arena_)};
  std::uint32_t current_ = kNone;
  std::pmr::vector<std::uint32_t> blocked_by_;  // By entity: a prefix, while that is current.
  std::uint64_t search_ = 0;
  std::pmr::vector<Visit> visits_;                                     // By place.
  std::pmr::vector<std::tuple<Length, Length, Place>> open_{&arena_};  // Bound, remaining, place.
  std::pmr::vector<Number> met_{&arena_};
};

}  // namespace

Paths find_paths(const Routes& routes, std::int32_t max_paths, std::int32_t max_depth,
                 Arena& arena) {
  auto& paths = arena.make<std::pmr::vector<Path>>(&arena);
  PathFinder finder(routes, arena);
  while (const std::optional<Path> path = finder.next()) {
    if (std::ssize(paths) == max_paths || path->depth > max_depth) return {paths, true};
    paths.push_back(*path);
  }
  return {paths, false};
}

}  // namespace metagraph::traversal
