// Finds the entities that satisfy a condition, under the session's snapshot.
#pragma once

#include <functional>

#include "metagraph/search/condition.h"

namespace metagraph::search {

/// Returns false to stop. The subject is valid only during the call.
using MatchVisitor = std::function<bool(const Subject&)>;

struct Sources;

/// What a caller needs of each match.
struct Demands {
  Demands(Depth least) : depth(least) {}  // NOLINT(google-explicit-constructor)

  Depth depth;
  /// If set and false for a match that is read that far, the rest of it is read too.
  std::function<bool(const Subject&)> is_enough;
  /// If set and false for a candidate that would have to be read, that is passed over. It has its
  /// row, or nothing but its vertex.
  std::function<bool(const Subject&)> is_wanted;
  /// If set, the matches that are not among these may be passed over. They must have a query.
  const Sources* within = nullptr;
};

/// Visits each match once. The order means nothing, but is the same while the tenant is. It reads
/// in growing batches, so stopping early saves the rest.
void for_each_match(catalog::Session& session, const Condition& condition, const Demands& demands,
                    const MatchVisitor& visit);

/// Where the attribute of this name leads from all the matches, for Among.
std::span<const graph::VertexId> follow(catalog::Session& session, const Condition& condition,
                                        std::string_view attribute, Arena& arena);

}  // namespace metagraph::search
