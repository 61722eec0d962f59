// The corrections that Atlas makes to what its Hive, RDBMS and S3 hooks send.
#pragma once

#include <cstdint>

#include "metagraph/base/arena.h"
#include "metagraph/catalog/document.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

/// Leaves out Hive's scratch tables, and fills in names, times and databases. The document may be
/// left without entities. docs/hooks.md lists the rules.
void apply_hook_rules(Document& document, const types::Registry& types, std::int64_t now,
                      Arena& arena);

}  // namespace metagraph::catalog
