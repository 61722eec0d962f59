// What an event changed, in the shape of Atlas's entities.
#pragma once

#include "metagraph/base/json.h"
#include "metagraph/catalog/history.h"

namespace metagraph::formats {

/// Each holds only what differs, and is null if that is nothing. Of references, `before` has those
/// that were lost or changed and `after` those that were gained or changed.
struct DifferenceJson {
  json::Value before;
  json::Value after;
};

/// The types of the entities need not exist any more.
DifferenceJson write_difference(const graph::Event& event, const catalog::Difference& difference,
                                const types::Registry& types, Arena& arena);

}  // namespace metagraph::formats
