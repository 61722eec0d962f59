// Reads entities and relationships from Atlas's JSON. Results point into that JSON.
// A field of the wrong shape throws Code::InvalidParameters; an unknown one is ignored.
#pragma once

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/catalog/document.h"
#include "metagraph/catalog/relationships.h"

namespace metagraph::formats {

/// {entity or entities, referredEntities}, a bare entity, or an array of entities. It must hold
/// at least one.
catalog::Document read_document(json::Value document);

/// Like read_document(), but the entity needs no typeName, and an object that has none of
/// "entity", "attributes" and "relationshipAttributes" is read as the attributes themselves.
catalog::Document read_patch(json::Value patch);

/// A relationship, bare or as {relationship}.
catalog::RelationshipInput read_relationship(json::Value document);

}  // namespace metagraph::formats
