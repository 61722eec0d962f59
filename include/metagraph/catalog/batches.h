// For a call that writes in several plans, which revert() then undoes together.
#pragma once

#include "metagraph/catalog/editor.h"
#include "metagraph/graph/series.h"

namespace metagraph::catalog {

/// Like write(), and adds the change to `series`. The result must not point into the editor's
/// arena.
template <typename Plan>
auto write_batch(Session& session, graph::Series& series, Plan plan) {
  for (;;) {
    Arena arena;
    Editor editor(session, arena);
    auto result = plan(editor);
    if (!editor.commit(graph::Origin::Entities)) continue;
    series.add(session.store(), editor.change());
    return result;
  }
}

}  // namespace metagraph::catalog
