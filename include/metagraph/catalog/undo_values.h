// Takes a record's values back, each on its own, except those that were edited since.
#pragma once

#include <string>
#include <vector>

#include "metagraph/graph/change_log.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

struct UndoneValues {
  graph::Record record;
  std::vector<std::string> edited;  ///< Such as "owner" and "customAttributes.team".
};

/// `now`, without what made `before` into `after` at `time`. Its state, stamps and version stay.
UndoneValues undo_values(const types::Registry& types, graph::Time time,
                         const graph::Record& before, const graph::Record& after,
                         const graph::Record& now, Arena& arena);

/// Whether the type of that name is still the one that there was at `time`.
bool is_type_since(const types::Registry& types, std::string_view name, graph::Time time);

}  // namespace metagraph::catalog
