// The entities that others own.
#pragma once

#include <span>
#include <vector>

#include "metagraph/catalog/editor.h"

namespace metagraph::catalog {

/// For each owner, whose record must be loaded, the active entities that it directly owns, by edge
/// or by soft reference. It loads their records.
std::vector<std::vector<graph::VertexId>> children_of(Editor& editor,
                                                      std::span<const graph::VertexId> owners);

}  // namespace metagraph::catalog
