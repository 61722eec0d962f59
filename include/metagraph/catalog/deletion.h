// Deleting and purging entities, with all that goes with them.
#pragma once

#include <span>
#include <vector>

#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/mutations.h"

namespace metagraph::catalog {

/// Marks the entities as deleted, or removes those of internal types. With them go the entities
/// that they own, the processes that produced nothing else, and those processes' column lineage.
/// Returns all of these as they were.
std::vector<graph::Record> plan_delete(Editor& editor, std::span<const graph::VertexId> ids);

/// The same for exactly these entities, which must be active. Nothing goes with them but edges.
std::vector<graph::Record> plan_delete_only(Editor& editor, std::span<const graph::VertexId> ids);

/// Throws unless the entity exists and is at the version, if one is given.
Mutations delete_entity(Session& session, const Guid& guid,
                        std::optional<std::int64_t> expected_version, Arena& arena);

/// Unknown guids and entities that are deleted already are passed over.
Mutations delete_entities(Session& session, std::span<const Guid> guids, Arena& arena);

/// Removes those of the entities that are deleted, and the deleted ones that went with them.
Mutations purge_entities(Session& session, std::span<const Guid> guids, Arena& arena);

}  // namespace metagraph::catalog
