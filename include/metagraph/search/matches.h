// Finds the entities that satisfy a condition, under the session's snapshot.
#pragma once

#include <functional>

#include "metagraph/search/condition.h"

namespace metagraph::search {

/// Returns false to stop. The subject is valid only during the call.
using MatchVisitor = std::function<bool(const Subject&)>;

/// Given a candidate that must still be read, with its row or with nothing but its vertex, returns
/// false if the caller would have no use for it.
using Screen = std::function<bool(const Subject&)>;

/// Visits each match once, read at least to `depth`. The order means nothing, but is the same while
/// the tenant is. It reads in growing batches, so stopping early saves the rest.
void for_each_match(catalog::Session& session, const Condition& condition, Depth depth,
                    const MatchVisitor& visit, const Screen& screen = nullptr);

/// Where the attribute of this name leads from all the matches, for Among.
std::span<const graph::VertexId> follow(catalog::Session& session, const Condition& condition,
                                        std::string_view attribute, Arena& arena);

}  // namespace metagraph::search
