// The breadth-first walk over lineage.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "metagraph/catalog/session.h"
#include "metagraph/graph/vertex_numbers.h"
#include "metagraph/traversal/adjacency.h"

namespace metagraph::traversal {

using graph::Number;

constexpr std::int32_t kUnlimited = std::numeric_limits<std::int32_t>::max();

struct WalkOptions {
  Flow flow = Flow::Downstream;
  std::int32_t max_depth = kUnlimited;  ///< At least 1.
  bool with_arcs = false;
};

struct Reached {
  const Header* header = nullptr;  ///< In the walk's Adjacency.
  /// The fewest processes crossed from a start, a process counting itself. 0 for a start.
  std::int32_t depth = 0;
  /// It has an edge to something that max_depth kept out of the walk.
  bool has_more = false;
};

/// An edge, pointing the way the walk goes. Its ends are indexes into Walk::entities.
struct Arc {
  Number from = 0;
  Number to = 0;
  Role role = Role::Dataset;  ///< Of `from`.
};

struct Walk {
  std::pmr::vector<Reached> entities;  ///< Each once, in order of depth.
  std::size_t start_count = 0;
  std::pmr::vector<Arc> arcs;  ///< If asked for, every edge between the entities.

  std::span<const Reached> beyond_starts() const {
    return std::span(entities).subspan(start_count);
  }
};

/// The records of datasets and processes, in any state. Throws Code::EntityNotFound or
/// Code::NotInLineage.
std::span<const graph::Record> read_starts(catalog::Session& session, std::span<const Guid> guids,
                                           Arena& arena);

/// Reads the store at most twice per unit of depth, for what `adjacency` lacks. Unless that follows
/// deleted edges, the walk meets no deleted entity and does not leave a deleted start.
Walk walk_lineage(catalog::Session& session, Adjacency& adjacency,
                  std::span<const graph::Record> starts, const WalkOptions& options, Arena& arena);

}  // namespace metagraph::traversal
