// Which edges carry lineage.
#pragma once

#include <cstdint>
#include <optional>

#include "metagraph/graph/cells.h"
#include "metagraph/types/registry.h"

namespace metagraph::traversal {

enum class Flow : std::uint8_t { Downstream, Upstream };

/// Which end of a lineage edge a vertex is. An entity whose type descends from both DataSet and
/// Process can be either.
enum class Role : std::uint8_t { Dataset, Process };

/// The active edges by which a walk leaves a vertex in `role`, once `vertex` is filled in. None
/// if the tenant has no such label.
std::optional<graph::EdgeQuery> lineage_query(const types::Registry& types, Flow flow, Role role);

}  // namespace metagraph::traversal
