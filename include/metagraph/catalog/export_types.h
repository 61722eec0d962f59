// What an export needs to know about types.
#pragma once

#include <set>
#include <vector>

#include "metagraph/types/registry.h"

namespace metagraph::catalog {

/// The entity types in the order of an export: the glossary's, then owners before what they own,
/// and processes last.
std::vector<graph::Symbol> export_order(const types::Registry& types);

/// `used`, and every type that their definitions name, by name.
std::vector<const types::Type*> closure_of(const types::Registry& types,
                                           const std::set<graph::Symbol>& used);

}  // namespace metagraph::catalog
