// load() under the rules of an import.
#pragma once

#include "metagraph/catalog/loader.h"

namespace metagraph::catalog {

/// An import skips missing references anyway. It writes every batch as it comes, and writes again
/// only the rows that lacked a reference, and later rows about the same entities. Before that come
/// the rows that waited because an entity with another guid had a name, which a later row may free.
LoadReport import_rows(LoadSource& source, const LoadOptions& options, Omissions& omissions);

}  // namespace metagraph::catalog
