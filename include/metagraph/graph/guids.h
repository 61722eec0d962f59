// Generated guids, which are laid out to save index cells.
//
// They are version 7 UUIDs: a time, a counter that starts at random, and three bytes computed from
// the rest. An edge that is made together with one of its ends takes that end's guid with other
// final bytes, so the edge's guid alone leads to a vertex that holds it.
#pragma once

#include <cstdint>
#include <optional>

#include "metagraph/base/guid.h"
#include "metagraph/graph/elements.h"

namespace metagraph::graph {

/// How many final bytes tell the edges of one home apart.
constexpr std::size_t kGuidTailSize = 3;

class GuidMaker {
 public:
  GuidMaker(std::int64_t time_ms, std::uint64_t random);

  /// Greater than the one before, so that new keys are neighbours in a B-tree.
  Guid next();

 private:
  std::int64_t time_ms_;
  std::uint64_t counter_;
};

/// The guid of the `number`th edge, from 1, of a generated vertex. None once they are used up.
std::optional<Guid> edge_guid_at(const VertexId& home, std::uint32_t number);

/// The vertex from which edge_guid_at() would have made `edge_guid`. It need not exist.
VertexId home_of(const Guid& edge_guid);

}  // namespace metagraph::graph
