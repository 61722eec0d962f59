// Plans the opposite of some changes. Whatever is no longer as they left it stays, and is reported.
#pragma once

#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/effects.h"
#include "metagraph/catalog/revert.h"

namespace metagraph::catalog {

/// An entity that they made is deleted, unless it has other values by now, or has gained or changed
/// a tag or an edge. Then it stays with its owners, its tags and its edges to what else stays.
/// `effects` must outlive the editor.
Undone plan_undo(Editor& editor, const Effects& effects);

}  // namespace metagraph::catalog
