// Which entities an export takes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "metagraph/catalog/session.h"
#include "metagraph/types/object_id.h"

namespace metagraph::catalog {

enum class Fetch : std::uint8_t { Full, Connected, Incremental };
enum class Match : std::uint8_t { Equals, StartsWith, EndsWith, Contains, Pattern, ForType };

/// It points into the caller's JSON.
struct ExportRequest {
  /// Without them it is the whole tenant.
  std::optional<std::vector<types::ObjectId>> items;
  Fetch fetch = Fetch::Full;
  Match match = Match::Equals;
  bool skips_lineage = false;
  /// Milliseconds since 1970. Only Fetch::Incremental has one.
  std::int64_t changed_since = 0;
};

struct Selected {
  graph::Symbol type = graph::Symbol::None;
  graph::VertexId vertex;
};

/// The entity with the item's guid, or else those of exactly its type, in any state, that match
/// any of its attributes. An unknown type or attribute matches nothing.
std::pmr::vector<Selected> find_starts(Session& session, const types::ObjectId& item, Match match,
                                       Arena& arena);

/// The starts, and all that the request leads to from them, each once. It follows deleted edges
/// too, and reads no hub whole.
std::pmr::vector<Selected> select_from(Session& session, std::span<const Selected> starts,
                                       const ExportRequest& request, Arena& arena);

}  // namespace metagraph::catalog
