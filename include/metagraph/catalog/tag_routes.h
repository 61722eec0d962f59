// How copies of tags came to where they are, and which could no longer.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "metagraph/catalog/session.h"
#include "metagraph/graph/tag_cells.h"

namespace metagraph::catalog {

struct TagRoute {
  graph::Tagging tagging;
  std::optional<graph::Record> source;  ///< None if it is purged.
  /// From the source to the holder, and the edges between them. Empty if no route is left.
  std::vector<graph::Record> entities;
  std::vector<Guid> edges;
};

/// A shortest route for each tag that the entity shows, of `type` and its subtypes or else of all.
std::vector<TagRoute> explain_tags(Session& session, const Guid& guid, const types::Type* type,
                                   Arena& arena);

/// Both are valid only during the call.
using StrandedVisitor = std::function<void(const graph::Record& holder, const graph::Tagging&)>;

enum class Stranded : bool { Listed, Removed };

/// Visits the copies that no route leads to from their sources, a few sources at a time.
void find_stranded(Session& shown, Stranded action, const StrandedVisitor& visit);

}  // namespace metagraph::catalog
