// Holds a finished plan against the caller's policies.
//
// It judges what the plan does, and not how it was asked for, so every way to write is covered.
#pragma once

#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/privileges.h"

namespace metagraph::catalog {

/// Throws Code::AccessDenied if the plan changes a hidden entity or an edge of one, or needs a
/// privilege that the role lacks. What merely follows needs none: the edges of a deleted entity,
/// and copies of tags, unless a denial names the tag of a copy that would go.
void require_privileges(Editor& editor, Screen& screen);

/// Throws Code::AccessDenied unless the role has `privilege` for this tag on a stored entity.
void require_on_tag(Editor& editor, Privilege privilege, const graph::VertexId& entity,
                    const types::Type& tag);

/// Throws Code::AccessDenied if a tag of this type on a stored entity would be hidden. Asked before
/// an edit of the tag, it keeps the outcome from telling whether the entity has one.
void require_tag_read(Editor& editor, const graph::Record& entity, const types::Type& tag);

}  // namespace metagraph::catalog
