// Merges the blocks, labels, custom and business attributes of two entities.
#pragma once

#include "metagraph/catalog/openlineage_additions.h"

namespace metagraph::catalog::openlineage {

/// The extras `to` of a record or an edge, with the blocks of `from` too.
Bytes with_blocks_of(Bytes from, Bytes to, Arena& arena);

/// Makes the blocks that stop `tag` by its source stop it from `heir` too.
void extend_blocks(Editor& editor, const graph::TagId& tag, const graph::VertexId& heir);

/// The extras of `to`, with what it lacks of those of `from`. Business attributes that its type
/// cannot have go into `left`.
Bytes merged_extras(Editor& editor, const graph::Record& from, const graph::Record& to,
                    Leftovers& left);

}  // namespace metagraph::catalog::openlineage
