// Makes notes of the datasets that are in the graph without them.
#pragma once

#include "metagraph/catalog/openlineage_names.h"
#include "metagraph/catalog/openlineage_writer.h"

namespace metagraph::catalog::openlineage {

/// Before endings are settled: takes up the entities with these names that an import or a revert
/// has brought.
void adopt_datasets(const Names& names, Writer& writer, Notebook& notebook);

/// Takes up the entity of a dropped dataset if it is back, since the drop has erased its facts.
void adopt_revived(std::string_view name, Writer& writer, Notebook& notebook);

}  // namespace metagraph::catalog::openlineage
