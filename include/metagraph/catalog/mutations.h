// What a write did, for its caller.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "metagraph/base/guid.h"
#include "metagraph/graph/elements.h"
#include "metagraph/types/value_encoder.h"

namespace metagraph::catalog {

/// An entity is in at most one list. Records point into the call's arena.
struct Mutations {
  std::vector<graph::Record> created;
  /// Also the entities that gained an edge, and new shells.
  std::vector<graph::Record> updated;
  bool partial = false;
  /// As they were before.
  std::vector<graph::Record> deleted;
  std::vector<graph::Record> purged;
  bool is_upsert = false;
  /// Each guid in the request that is not its entity's own, and the one that is.
  std::vector<std::pair<std::string_view, Guid>> assignments;
};

/// What a document held that was not stored.
struct Omissions {
  types::IgnoredAttributes attributes;
};

}  // namespace metagraph::catalog
