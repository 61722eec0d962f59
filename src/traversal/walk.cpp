#include "metagraph/traversal/walk.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/records.h"

namespace metagraph::traversal {
namespace {

using graph::Record;
using graph::VertexId;

bool has_type_in_both_roles(const types::Registry& types) {
  const types::Type* process = types.find("Process");
  return process != nullptr && std::ranges::any_of(process->descendants, &types::Type::is_dataset);
}

// It sees no record until the end, so an entity's role follows from the edge that led to it.
class Walker {
 public:
  Walker(const types::Registry& types, Adjacency& adjacency, const WalkOptions& options,
         Arena& arena)
      : types_(types), adjacency_(adjacency), options_(options), arena_(arena) {}

  // None if it met a deleted entity that it should not have.
  std::optional<Walk> run(std::span<const Record> starts) {
    for (const Record& start : starts) add_start(start);
    walk_.start_count = walk_.entities.size();
    for (std::int32_t depth = 0; depth < options_.max_depth; ++depth) {
      if (datasets_.empty() && processes_.empty()) break;
      advance(Role::Dataset, depth + 1);
      advance(Role::Process, depth + 1);
    }
    look_beyond(Role::Dataset);
    look_beyond(Role::Process);
    if (!read_records()) return std::nullopt;
    return std::move(walk_);
  }

 private:
  void add_start(const Record& start) {
    checkpoint();
    const auto [number, is_new] = numbers_.add(start.id);
    if (!is_new) return;
    walk_.entities.push_back({&start});
    if (start.deleted && !options_.include_deleted) return;
    enqueue(number, types_.at(start.type).is_dataset ? Role::Dataset : Role::Process);
  }

  void enqueue(Number number, Role role) {
    if (role == Role::Dataset || both_roles_) datasets_.push_back(number);
    if (role == Role::Process || both_roles_) processes_.push_back(number);
  }

  // Makes those that wait in `role` the frontier, and reads their hops.
  void expand(Role role) {
    frontier_.clear();
    frontier_.swap(role == Role::Dataset ? datasets_ : processes_);
    ids_.clear();
    for (const Number number : frontier_) ids_.push_back(numbers_.ids()[number]);
    adjacency_.expand(ids_, options_.flow, role, hops_);
  }

  void advance(Role role, std::int32_t depth) {
    expand(role);
    for (const Hop& hop : hops_) {
      checkpoint();
      const auto [far, is_new] = numbers_.add(hop.far);
      if (options_.with_arcs) walk_.arcs.push_back({frontier_[hop.source], far, role});
      if (!is_new) continue;
      walk_.entities.push_back({.depth = depth});
      enqueue(far, role == Role::Dataset ? Role::Process : Role::Dataset);
    }
  }

  void look_beyond(Role role) {
    expand(role);
    for (const Hop& hop : hops_) {
      checkpoint();
      const Number near = frontier_[hop.source];
      if (const std::optional<Number> far = numbers_.find(hop.far)) {
        if (options_.with_arcs) walk_.arcs.push_back({near, *far, role});
      } else if (!std::exchange(walk_.entities[near].has_more, true) && !options_.include_deleted) {
        witnesses_.push_back(hop.far);
      }
    }
  }

  bool read_records() {
    const std::span<const VertexId> reached = numbers_.ids().subspan(walk_.start_count);
    ids_.assign(reached.begin(), reached.end());
    ids_.insert(ids_.end(), witnesses_.begin(), witnesses_.end());
    const std::span<const Record> records = adjacency_.records(ids_);
    for (std::size_t i = 0; i < reached.size(); ++i) {
      checkpoint();
      walk_.entities[walk_.start_count + i].record = &records[i];
    }
    return options_.include_deleted || std::ranges::none_of(records, &Record::deleted);
  }

  const types::Registry& types_;
  Adjacency& adjacency_;
  WalkOptions options_;
  Arena& arena_;
  // Asking in both roles doubles the slices read, so only tenants with such a type pay for it.
  bool both_roles_ = has_type_in_both_roles(types_);
  Walk walk_{std::pmr::vector<Reached>(&arena_), 0, std::pmr::vector<Arc>(&arena_)};
  graph::VertexNumbers numbers_{arena_};
  std::pmr::vector<Number> datasets_{&arena_};
  std::pmr::vector<Number> processes_{&arena_};
  std::pmr::vector<Number> frontier_{&arena_};
  std::pmr::vector<VertexId> ids_{&arena_};
  std::pmr::vector<Hop> hops_{&arena_};
  // For each entity that has more, one of those beyond it. It counts only if it is active.
  std::pmr::vector<VertexId> witnesses_{&arena_};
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

Walk walk_lineage(catalog::Session& session, std::span<const Record> starts,
                  const WalkOptions& options, Arena& arena) {
  StoredAdjacency stored(session, options.include_deleted, arena);
  if (std::optional<Walk> walk = Walker(session.types(), stored, options, arena).run(starts)) {
    return std::move(*walk);
  }
  // Only an import leaves an active lineage edge on a deleted entity.
  ActiveAdjacency active(stored, arena);
  return Walker(session.types(), active, options, arena).run(starts).value();
}

}  // namespace metagraph::traversal
