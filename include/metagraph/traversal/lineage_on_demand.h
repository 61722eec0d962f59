// Lineage of which each entity shows only a few relations, until the caller asks for more.
//
// As in lineage.h, deleted entities and edges count. Unlike there, a process appears even if it
// has no edge on its far side, and two entities have at most one relation in each direction.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "metagraph/traversal/lineage.h"

namespace metagraph::traversal {

/// A negative number is no limit, and none is 0.
struct Constraints {
  LineageDirection direction = LineageDirection::Both;  ///< Counts only for the base.
  std::int32_t depth = 3;                               ///< Likewise.
  std::int32_t input_limit = 3;
  std::int32_t output_limit = 3;
};

/// The relations that lead to an entity, or those that leave it.
struct Tally {
  std::int32_t count = 0;
  bool has_more = false;  ///< The entity's limit kept one out.
};

struct Shown {
  Constraints constraints;
  Tally inputs;
  Tally outputs;
};

struct LineageOnDemand {
  Lineage lineage;
  std::span<const Shown> shown;  ///< For each of its entities.
};

/// Entities that `constraints` lacks have the default ones. Nearer relations get in first, and
/// active ones before deleted ones. Of a hub it mostly reads just the edges that it shows. Throws
/// as read_starts() does.
LineageOnDemand read_lineage_on_demand(catalog::Session& session, const Guid& guid,
                                       const std::map<Guid, Constraints>& constraints,
                                       Arena& arena);

}  // namespace metagraph::traversal
