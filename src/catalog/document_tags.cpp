#include "metagraph/catalog/document_tags.h"

#include <set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::catalog {

using graph::Holding;
using graph::TagId;

bool DocumentTags::is_copy(const Entity& entity, const TagInput& tag) const {
  return is_foreign(tag, *entity.record, entity.input->guid) && tag.propagate.value_or(true);
}

std::optional<TagId> DocumentTags::id_of(const Entity& entity, const TagInput& tag) {
  const graph::Symbol type = editor_.types().symbols().find(tag.type_name);
  if (!is_copy(entity, tag)) return TagId{type, entity.record->id};
  const std::optional<Guid> guid = is_import_ ? Guid::parse(tag.source_guid) : std::nullopt;
  if (!guid) return std::nullopt;
  const graph::Record* source = editor_.graph().find(*guid);
  return TagId{type, source != nullptr ? source->id : graph::VertexId{*guid}};
}

void DocumentTags::load(std::span<const Entity> entities) {
  std::vector<graph::VertexId> holders;
  std::vector<Guid> sources;
  for (const Entity& entity : is_import_ ? entities : std::span<const Entity>()) {
    holders.push_back(entity.record->id);
    for (const TagInput& tag : entity.input->tags) {
      if (const std::optional<Guid> guid = Guid::parse(tag.source_guid)) sources.push_back(*guid);
    }
  }
  editor_.tags().load_holders(holders);
  editor_.graph().load_guids(sources);
  std::vector<Holding> taggings;
  for (const Entity& entity : entities) {
    for (const TagInput& tag : entity.input->tags) {
      checkpoint();
      if (const std::optional<TagId> id = id_of(entity, tag))
        taggings.push_back(Holding::direct(*id));
    }
  }
  editor_.tags().load(taggings);
}

DocumentTags::Outcome DocumentTags::write_own(const Entity& entity) {
  const graph::VertexId& id = entity.record->id;
  bool changed = false;
  std::int64_t skipped = 0;
  std::set<graph::Symbol> sent;
  for (const TagInput& tag : entity.input->tags) {
    checkpoint();
    if (is_copy(entity, tag)) continue;
    if (!sent.insert(tag_type(editor_.types(), tag.type_name).symbol).second) {
      if (is_import_) continue;  // Atlas can attach one twice.
      throw Error(Code::AlreadyTagged, cat("tag ", in_quotes(tag.type_name), " is named twice"));
    }
    changed |= put_tag(editor_, *entity.record, tag, is_import_ ? TagMode::Import : TagMode::Whole,
                       omissions_, is_import_ ? &skipped : nullptr);
  }
  for (const TagId& tag : is_import_ ? editor_.tags().tags_of(id) : std::vector<TagId>()) {
    if (tag.source != id || sent.contains(tag.type) || !direct_tagging(editor_, tag)) continue;
    editor_.tags().remove(Holding::direct(tag));
    changed = true;
  }
  return {changed, skipped};
}

DocumentTags::Outcome DocumentTags::restore_copies(const Entity& entity) {
  Outcome restored;
  for (const TagInput& tag : entity.input->tags) {
    checkpoint();
    if (!is_copy(entity, tag)) continue;
    const std::optional<TagId> id = id_of(entity, tag);
    const std::optional<graph::Tagging> tagging = id ? editor_.tags().tagging(*id) : std::nullopt;
    if (!tagging || !tagging->spreads() || id->source == entity.record->id) {
      ++restored.skipped;
    } else if (editor_.tags().add_copy({entity.record->id, *id})) {
      editor_.tags().require_lock(*id);
      restored.changed = true;
    }
  }
  return restored;
}

Bytes with_imported_blocks(Editor& editor, Bytes extras, json::Value blocks) {
  if (!blocks.is_array()) return extras;
  std::vector<graph::Block> kept;
  for (const json::Value sent : blocks.elements()) {
    checkpoint();
    graph::Block block{editor.types().symbols().find(sent["typeName"].text())};
    if (const std::optional<Guid> guid = Guid::parse(sent["entityGuid"].text())) {
      const graph::Record* source = editor.graph().find(*guid);
      block.source = source != nullptr ? source->id : graph::VertexId{*guid};
    }
    if (block.type != graph::Symbol::None) kept.push_back(block);
  }
  return editor.arena().copy(graph::with_blocks(extras, std::move(kept)));
}

}  // namespace metagraph::catalog
