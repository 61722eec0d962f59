// The tags that come inside the document of a new or imported entity.
#pragma once

#include <span>

#include "metagraph/catalog/tag_values.h"

namespace metagraph::catalog {

class DocumentTags {
 public:
  DocumentTags(Editor& editor, bool is_import, Omissions& omissions)
      : editor_(editor), is_import_(is_import), omissions_(omissions) {}

  struct Entity {
    const graph::Record* record = nullptr;
    const EntityInput* input = nullptr;
  };

  /// Fetches in a few batches what the functions below need.
  void load(std::span<const Entity> entities);

  struct Outcome {
    bool changed = false;
    /// In an import: references that find nothing, and copies whose sources spread no such tag.
    std::int64_t skipped = 0;
  };

  /// Adds the entity's own tags; an import also removes its others.
  Outcome write_own(const Entity& entity);
  /// For an import, after all write_own(): adds the copies, which may no longer have a route.
  Outcome restore_copies(const Entity& entity);

 private:
  bool is_copy(const Entity& entity, const TagInput& tag) const;
  std::optional<graph::TagId> id_of(const Entity& entity, const TagInput& tag);

  Editor& editor_;
  bool is_import_;
  Omissions& omissions_;
};

/// The extras of a record or an edge, with the blocks that an import lists in place of theirs.
/// Null keeps them. A block of a type that this catalog has never had is dropped.
Bytes with_imported_blocks(Editor& editor, Bytes extras, json::Value blocks);

}  // namespace metagraph::catalog
