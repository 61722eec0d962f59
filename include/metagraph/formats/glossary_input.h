// Reads the bodies of Atlas's glossary requests. Results point into the JSON and the arena.
// A field of the wrong shape throws Code::InvalidParameters.
#pragma once

#include <vector>

#include "metagraph/catalog/glossary_assignments.h"
#include "metagraph/catalog/glossary_writes.h"

namespace metagraph::formats {

/// A whole item: an attribute or a link that it lacks is to be cleared.
catalog::GlossaryInput read_glossary_item(catalog::GlossaryKind kind, json::Value document,
                                          Arena& arena);

/// The attributes of a partial update. Throws Code::InvalidPartialKey, or Code::BadRequest if there
/// are none.
json::Value read_glossary_patch(catalog::GlossaryKind kind, json::Value document);

/// An array of AtlasRelatedObjectId, or one.
std::vector<catalog::Assignment> read_assignments(json::Value document);
/// The same, but each needs its relationshipGuid, or Code::AssignmentGuidMissing is thrown.
std::vector<catalog::Assignment> read_unassignments(json::Value document);

/// The elements of an array, or else the value itself, which must outlive the result.
std::span<const json::Value> one_or_many(const json::Value& document);

}  // namespace metagraph::formats
