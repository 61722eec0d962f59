// An entity as the vertex that Atlas would store for it.
#pragma once

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/catalog/session.h"

namespace metagraph::formats {

/// {"id", "properties", "edges": [{"label", "direction", "properties", "vertex", "typeName"}]}.
/// An edge's "vertex" is the far entity's guid, or for a struct or a tag a whole vertex without an
/// id. Throws Code::EntityNotFound.
json::Value write_entity_vertex(catalog::Session& session, const Guid& guid, Arena& arena);

}  // namespace metagraph::formats
