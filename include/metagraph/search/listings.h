// The lists of entities that the stores keep, and the steps along edges that searches take.
#pragma once

#include <functional>

#include "metagraph/catalog/links.h"
#include "metagraph/catalog/session.h"
#include "metagraph/graph/vertex_numbers.h"

namespace metagraph::search {

struct Listed {
  graph::VertexId vertex;
  graph::Symbol copied_tag = graph::Symbol::None;  ///< If set, it holds a copy of such a tag.
};

/// Returns false to stop.
using VertexVisitor = std::function<bool(std::span<const Listed>)>;

/// Visits vertices in growing batches, and returns false if the visitor did. It may repeat some,
/// and name some that do not qualify or are gone, so each must be checked.
using Listing = std::function<bool(const VertexVisitor&)>;

/// The first points into `vertices`.
Listing listing_of(std::span<const graph::VertexId> vertices);
Listing listing_that_keeps(std::vector<graph::VertexId> vertices);

Listing holders_of(catalog::Session& session, std::span<const types::Type* const> tags);
Listing assignees_of(catalog::Session& session, std::span<const graph::VertexId> terms);

/// The far ends of these vertices' edges in these lanes, deleted edges included.
Listing far_ends_of(catalog::Session& session, std::span<const graph::VertexId> vertices,
                    std::span<const catalog::Lane> lanes);

void add_all(const Listing& listing, graph::VertexNumbers& vertices);

struct Step {
  std::size_t start = 0;  ///< An index into the records.
  const graph::Record* far = nullptr;
};

/// Where the attribute of this name leads from each record: along active edges, and deleted ones of
/// which an end is deleted. It reads the store twice.
std::pmr::vector<Step> steps_from(catalog::Session& session,
                                  std::span<const graph::Record* const> records,
                                  std::string_view attribute, Arena& arena);

}  // namespace metagraph::search
