// Keeps the copies of tags in step with a plan.
//
// One rule holds after every commit: if an entity has a tag that spreads, so has each entity to
// which the tag can cross from there. A change therefore needs only the part of the graph that
// gains or may lose a copy. The converse does not hold, because deleting an edge takes no copy.
#pragma once

#include "metagraph/catalog/editor.h"

namespace metagraph::catalog {

/// Adds and removes the copies that follow from the editor's changes to tags, edges and records.
/// It reads the store a few times per step of the longest route, and not at all for a plan that
/// only makes entities and edges that carry no tags.
void propagate(Editor& editor);

}  // namespace metagraph::catalog
