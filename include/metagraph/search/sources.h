// Chooses where to look for the entities that may satisfy a condition.
#pragma once

#include "metagraph/search/condition.h"
#include "metagraph/search/listings.h"

namespace metagraph::search {

/// Every match is among the rows of the query or in one of the listings.
struct Sources {
  std::optional<catalog::WordQuery> query;
  std::vector<Listing> listings;
  /// If set, a match that the query does not find has none of this one's words itself.
  const Mention* covered = nullptr;
};

/// None if no index helps, so that all entities of possible_types() must be tested. It may read
/// the start of a listing, to learn whether that is short. The result points into `condition`.
std::optional<Sources> sources_of(catalog::Session& session, const Condition& condition);

/// The entity types of which a match can be, in order of their addresses.
std::vector<const types::Type*> possible_types(const types::Registry& types,
                                               const Condition& condition);

}  // namespace metagraph::search
