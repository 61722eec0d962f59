// The version of an entity, which counts the changes of its record.
#pragma once

#include <cstdint>
#include <optional>

#include "metagraph/base/error.h"
#include "metagraph/catalog/editor.h"

namespace metagraph::catalog {

/// Throws Code::VersionConflict unless `expected` is absent or the record's version. Call it within
/// the plan, on a record of the plan's editor: the commit then fails if the record has changed.
void check_version(const Editor& editor, const graph::Record& record,
                   std::optional<std::int64_t> expected);

/// What that throws, without the entity's name.
Error version_conflict(const graph::Record& record, std::int64_t expected);

/// Stamps the record as updated now. That counts as a change even if it had this stamp already.
void touch(Editor& editor, const graph::Record& record);

/// Gives each stored record that the plan changes the version after its stored one.
void count_versions(graph::Workspace& graph);

}  // namespace metagraph::catalog
