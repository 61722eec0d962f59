// Putting tags on entities, taking them off, and stopping them on their way.
//
// Each function returns how many tags, copies included, came, changed or went. Many entities are
// written a batch at a time. An unknown guid is Code::EntityNotFound.
#pragma once

#include <optional>
#include <span>

#include "metagraph/catalog/document.h"
#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/mutations.h"

namespace metagraph::catalog {

/// What must be true of an entity before it is given a tag.
enum class Expecting : std::uint8_t {
  Anything,  ///< If it has the tag, the mandatory attributes need not be sent again.
  Untagged,  ///< Copies from other entities among the inputs are passed over.
  Tagged,
};

std::int64_t tag_entities(Session& session, std::span<const Guid> guids,
                          std::span<const TagInput> inputs, Expecting expecting,
                          Omissions& omissions);

struct UntagOptions {
  /// Removes just the entities' copies from this source, which must no longer be active.
  std::optional<Guid> source;
  bool missing_ok = false;
};

std::int64_t untag_entities(Session& session, std::span<const Guid> guids, std::string_view name,
                            const UntagOptions& options);

/// Sets or lifts a block on the tags of one type, from one source or else from all. `at` is the
/// guid of a relationship that they may not cross, or of an entity that they may not leave.
std::int64_t set_block(Session& session, const Guid& at, std::string_view name,
                       std::optional<Guid> source, bool blocked);

/// The blocks of the relationship or entity `at`.
std::vector<graph::Block> blocks_at(graph::Workspace& graph, const Guid& at);

/// The extras of `edge` once it blocks exactly the `listed` among the tags that come to it.
Bytes with_listed_blocks(Editor& editor, const graph::Edge& edge, std::span<const TagInput> listed);

}  // namespace metagraph::catalog
