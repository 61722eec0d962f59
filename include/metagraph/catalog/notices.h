// The feed as Atlas announces changes: one notice for each entity and operation of a change.
#pragma once

#include <cstdint>
#include <functional>

#include "metagraph/catalog/marks.h"
#include "metagraph/graph/numbering.h"

namespace metagraph::catalog {

enum class Announced : std::uint8_t { Create, Update, Delete, TagAdd, TagUpdate, TagDelete };

/// It is valid only while it is visited. All is as the change left it, not as it is now.
struct Notice {
  Announced operation;
  const graph::Byline& byline;
  const graph::Event& event;
  const types::Registry& types;
  const graph::Record* record;  ///< nullptr if the change removed it.
  std::span<const HeldTag> tags;
};

/// Visits `limit` positions of the feed after `after`. A change has no more notices than events:
/// they take its first positions, and its other positions get nullptr.
void read_notices(Session& session, graph::Position after, std::int64_t limit,
                  const std::function<void(graph::Position, const Notice*)>& visit);

}  // namespace metagraph::catalog
