#include "metagraph/traversal/walk.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/reader.h"

namespace metagraph::traversal {
namespace {

using graph::Record;

// The number of a deleted entity that a walk has met.
constexpr Number kLeftOut = std::numeric_limits<Number>::max();

bool has_type_in_both_roles(const types::Registry& types) {
  const types::Type* process = types.find("Process");
  return process != nullptr && std::ranges::any_of(process->descendants, &types::Type::is_dataset);
}

Role other(Role role) { return role == Role::Dataset ? Role::Process : Role::Dataset; }

// Beyond the starts, an entity's role follows from the edge that led to it.
class Walker {
 public:
  Walker(catalog::Session& session, Adjacency& adjacency, const WalkOptions& options, Arena& arena)
      : session_(session), adjacency_(adjacency), options_(options), arena_(arena) {}

  Walk run(std::span<const Record> starts) && {
    add_starts(starts);
    for (std::int32_t depth = 0; depth < options_.max_depth; ++depth) {
      if (datasets_.empty() && processes_.empty()) break;
      advance(Role::Dataset, depth + 1);
      advance(Role::Process, depth + 1);
    }
    look_beyond(Role::Dataset);
    look_beyond(Role::Process);
    return std::move(walk_);
  }

 private:
  using Nodes = std::pmr::vector<Node*>;

  Parts parts_for(Role role) const {
    return kHeaderPart | lane_part(options_.flow, role) |
           (both_roles_ ? lane_part(options_.flow, other(role)) : 0);
  }

  std::span<Node* const> far_ends(const Node& near, Role role) const {
    return near.lanes[lane_of(options_.flow, role)];
  }

  bool has_met(const Node& node) const { return node.walk == stamp_; }
  bool counts(const Node& node) const {
    return !node.header.deleted || adjacency_.follows_deleted();
  }

  // Returns whether it is new.
  bool meet(Node& node) const {
    if (has_met(node)) return false;
    node.walk = stamp_;
    node.number = kLeftOut;
    return true;
  }

  void add(Node& node, std::int32_t depth) {
    node.number = static_cast<Number>(walk_.entities.size());
    walk_.entities.push_back({&node.header, depth});
  }

  void enqueue(Node& node, Role role) {
    if (role == Role::Dataset || both_roles_) datasets_.push_back(&node);
    if (role == Role::Process || both_roles_) processes_.push_back(&node);
  }

  void add_starts(std::span<const Record> starts) {
    Nodes deleted(&arena_);
    for (const Record& start : starts) {
      checkpoint();
      Node& node = adjacency_.node(start.id);
      if (!meet(node)) continue;
      add(node, 0);
      if (start.deleted && !adjacency_.follows_deleted()) {
        deleted.push_back(&node);
      } else {
        enqueue(node, session_.types().at(start.type).is_dataset ? Role::Dataset : Role::Process);
      }
    }
    walk_.start_count = walk_.entities.size();
    adjacency_.load(session_, deleted, kHeaderPart);
    adjacency_.load(session_, datasets_, parts_for(Role::Dataset));
    adjacency_.load(session_, processes_, parts_for(Role::Process));
  }

  // Makes those that wait in `role` the frontier.
  void take_frontier(Role role) {
    frontier_.clear();
    frontier_.swap(role == Role::Dataset ? datasets_ : processes_);
  }

  void advance(Role role, std::int32_t depth) {
    take_frontier(role);
    met_.clear();
    for (const Node* near : frontier_) {
      checkpoint();
      for (Node* far : far_ends(*near, role)) {
        if (meet(*far)) met_.push_back(far);
      }
    }
    adjacency_.load(session_, met_, parts_for(other(role)));
    for (Node* far : met_) {
      if (!counts(*far)) continue;  // Only an import leaves an active edge on a deleted entity.
      add(*far, depth);
      enqueue(*far, other(role));
    }
    add_arcs(role);
  }

  void add_arcs(Role role) {
    if (!options_.with_arcs) return;
    for (const Node* near : frontier_) {
      checkpoint();
      for (const Node* far : far_ends(*near, role)) {
        if (!has_met(*far) || far->number == kLeftOut) continue;
        walk_.arcs.push_back({near->number, far->number, role});
      }
    }
  }

  // One active entity beyond is proof enough, so a hub's other neighbours are seldom read.
  void look_beyond(Role role) {
    take_frontier(role);
    add_arcs(role);
    const auto is_beyond = [&](const Node* far) { return !has_met(*far); };
    met_.clear();
    for (const Node* near : frontier_) {
      checkpoint();
      const std::span<Node* const> all = far_ends(*near, role);
      const auto first = std::ranges::find_if(all, is_beyond);
      if (first != all.end()) met_.push_back(*first);
    }
    adjacency_.load(session_, met_, kHeaderPart);
    for (const Node* near : frontier_) {
      checkpoint();
      const std::span<Node* const> all = far_ends(*near, role);
      walk_.entities[near->number].has_more |= std::ranges::any_of(all, [&](const Node* far) {
        if (!is_beyond(far)) return false;
        if ((far->known & kHeaderPart) == 0) adjacency_.load(session_, all, kHeaderPart);
        return counts(*far);
      });
    }
  }

  catalog::Session& session_;
  Adjacency& adjacency_;
  WalkOptions options_;
  Arena& arena_;
  std::uint64_t stamp_ = adjacency_.new_walk();
  // Asking in both roles doubles the slices read, so only tenants with such a type pay for it.
  bool both_roles_ = has_type_in_both_roles(session_.types());
  Walk walk_{std::pmr::vector<Reached>(&arena_), 0, std::pmr::vector<Arc>(&arena_)};
  Nodes datasets_{&arena_};
  Nodes processes_{&arena_};
  Nodes frontier_{&arena_};
  Nodes met_{&arena_};
};

}  // namespace

std::span<const Record> read_starts(catalog::Session& session, std::span<const Guid> guids,
                                    Arena& arena) {
  const auto found = graph::Reader(session.store(), arena).records_by_guid(guids);
  auto& starts = arena.make<std::pmr::vector<Record>>(&arena);
  starts.reserve(guids.size());
  for (std::size_t i = 0; i < guids.size(); ++i) {
    checkpoint();
    if (!found[i]) catalog::throw_no_entity(guids[i]);
    const types::Type& type = session.types().at(found[i]->type);
    if (!type.is_dataset && !type.is_process) {
      throw Error(Code::NotInLineage,
                  cat(catalog::describe(type, *found[i]), " is neither a DataSet nor a Process"),
                  "Only those have lineage. Use neighbours or traverse for other relationships.");
    }
    starts.push_back(*found[i]);
  }
  return starts;
}

Walk walk_lineage(catalog::Session& session, Adjacency& adjacency, std::span<const Record> starts,
                  const WalkOptions& options, Arena& arena) {
  return Walker(session, adjacency, options, arena).run(starts);
}

}  // namespace metagraph::traversal
