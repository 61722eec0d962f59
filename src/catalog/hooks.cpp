#include "metagraph/catalog/hooks.h"

#include "metagraph/base/text.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/hook_rules.h"
#include "metagraph/catalog/spooled.h"
#include "metagraph/catalog/upsert.h"

namespace metagraph::catalog {
namespace {

using graph::Record;

void keep_tags_from_spreading(Document& document) {
  for (auto* entities : {&document.entities, &document.referred}) {
    for (EntityInput& entity : *entities) {
      for (TagInput& tag : entity.tags) tag.propagate = tag.propagate.value_or(false);
    }
  }
}

Mutations plan_with_shells(Editor& editor, const Document& document, Omissions& omissions) {
  return plan_or_throw(editor, document, {.when_missing = WhenMissing::CreateShell}, omissions)
      .mutations;
}

Mutations write_entities(Session& session, HookMessage& message, Omissions& omissions,
                         Arena& arena) {
  apply_hook_rules(message.document, session.types(), session.stamp().at, arena);
  return write(session, arena, [&](Editor& editor) {
    if (!message.is_spooled || !message.sent_at) {
      return plan_with_shells(editor, message.document, omissions);
    }
    return plan_with_shells(editor, as_meant_at(*message.sent_at, message.document, editor),
                            omissions);
  });
}

Mutations patch_entity(Session& session, HookMessage& message, Omissions& omissions, Arena& arena) {
  if (message.document.entities.size() != 1) {
    throw Error(Code::InvalidParameters, cat("a partial update is about one entity, not ",
                                             message.document.entities.size()));
  }
  const types::ObjectId& id = message.targets.at(0);
  return write(session, arena, [&](Editor& editor) {
    const Record* stored = find_object(editor.graph(), editor.types(), id);
    if (stored == nullptr) {
      throw Error(id.guid.empty() ? Code::UniqueValueNotFound : Code::EntityNotFound,
                  cat(id.describe(), " does not exist"));
    }
    Document document = message.document;
    make_patch_of(*stored, editor.types(), document.entities.front());
    return plan_with_shells(editor, document, omissions);
  });
}

Mutations delete_named(Session& session, const HookMessage& message, Arena& arena) {
  return write(session, arena, [&](Editor& editor) {
    std::vector<graph::VertexId> found;
    for (const types::ObjectId& id : message.targets) {
      if (const Record* stored = find_object(editor.graph(), editor.types(), id)) {
        found.push_back(stored->id);
      }
    }
    Mutations mutations{.deleted = plan_delete(editor, found)};
    if (message.sent_at) note_dropped_at(*message.sent_at, mutations.deleted, editor);
    return mutations;
  });
}

Mutations import_entity(Session& session, const Document& document, Omissions& omissions,
                        Arena& arena) {
  const UpsertOptions options{.is_import = true, .when_missing = WhenMissing::Skip};
  const auto plan = [&](Editor& editor) {
    return plan_or_throw(editor, document, options, omissions).mutations;
  };
  return write(session, arena, plan, graph::Origin::Import);
}

}  // namespace

Mutations apply_hook(Session& session, HookMessage message, Omissions& omissions, Arena& arena) {
  using Kind = HookMessage::Kind;
  if (message.kind == Kind::Import) {
    return import_entity(session, message.document, omissions, arena);
  }
  if (message.kind == Kind::Delete) return delete_named(session, message, arena);
  keep_tags_from_spreading(message.document);
  return (message.kind == Kind::Patch ? patch_entity : write_entities)(session, message, omissions,
                                                                       arena);
}

}  // namespace metagraph::catalog
