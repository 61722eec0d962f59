#include "metagraph/catalog/glossary_writes.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/glossary_editor.h"
#include "metagraph/catalog/tag_values.h"
#include "metagraph/types/names.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using Target = GlossaryEditor::Target;

void check_relation(std::string_view relation) {
  if (std::ranges::count(kTermRelations, relation) != 0) return;
  std::string hint = types::did_you_mean(relation, kTermRelations);
  if (hint.empty()) {
    for (const std::string_view each : kTermRelations) {
      hint += cat(hint.empty() ? "The relations are " : ", ", each);
    }
    hint += '.';
  }
  throw Error(Code::UnknownAttribute, cat("terms have no relation ", in_quotes(relation)), hint);
}

const Record& require_term(GlossaryEditor& items, const TermName& term) {
  return items.require_named(GlossaryKind::Term, term.glossary, term.name);
}

GlossaryPlace place_under(GlossaryEditor& items, const Record* glossary, std::string_view parent) {
  return {glossary,
          parent.empty() ? nullptr : &items.require_in(GlossaryKind::Category, glossary, parent)};
}

json::Value without_name(json::Value attributes, Arena& arena) {
  json::Object out(arena);
  for (const json::Member& member : attributes.members()) {
    if (member.key != "name") out.add(member.key, member.value);
  }
  return out.value();
}

GlossaryPlace place_for(GlossaryEditor& items, GlossaryKind kind, const GlossaryInput& input) {
  if (kind == GlossaryKind::Glossary) return {};
  if (!input.anchor) {
    throw Error(
        Code::AnchorMissing,
        cat(noun_of(kind), ' ', in_quotes(input.attributes["name"].text()), " has no anchor"),
        R"(Name its glossary with "anchor": {"glossaryGuid": ...}.)");
  }
  return {&items.require(GlossaryKind::Glossary, *input.anchor),
          input.parent ? &items.require(GlossaryKind::Category, *input.parent) : nullptr};
}

std::vector<const Record*> children_in(Editor& editor, GlossaryEditor& items,
                                       const GlossaryInput& input) {
  editor.graph().load_guids(input.children);
  std::vector<const Record*> children;
  for (const Guid& guid : input.children) {
    children.push_back(&items.require(GlossaryKind::Category, guid));
  }
  return children;
}

void set_links(Editor& editor, GlossaryEditor& items, const Record& item,
               const GlossaryInput& input) {
  std::vector<std::string_view> fields;
  std::vector<Guid> guids;
  for (const auto& [field, links] : input.links) {
    fields.push_back(field);
    for (const GlossaryInput::Link& link : links) guids.push_back(link.far);
  }
  editor.graph().load_guids(guids);
  items.load(std::array{&item}, fields);
  for (const auto& [field, links] : input.links) {
    const GlossaryKind kind =
        field == field::kCategories ? GlossaryKind::Category : GlossaryKind::Term;
    std::vector<Target> targets;
    for (const GlossaryInput::Link& link : links) {
      checkpoint();
      targets.push_back({&items.require(kind, link.far), link.attributes});
    }
    items.set_links(item, field, targets);
  }
}

// Runs `plan(editor, items, item)` on the item with this guid.
template <typename Plan>
void write_item(Session& session, GlossaryKind kind, const Guid& guid, Arena& arena, Plan plan) {
  write(session, arena, [&](Editor& editor) {
    GlossaryEditor items(editor);
    plan(editor, items, items.require(kind, guid));
    return true;
  });
}

}  // namespace

Guid define(Session& session, const Definition& definition, Arena& arena) {
  const GlossaryKind kind = definition.kind;
  const std::string_view name = definition.attributes["name"].text();
  return write(session, arena, [&](Editor& editor) {
    GlossaryEditor items(editor);
    const Record* glossary =
        kind == GlossaryKind::Glossary ? nullptr : &items.require_glossary(definition.glossary);
    const GlossaryPlace place = place_under(items, glossary, definition.parent.value_or(""));
    const Record* item =
        definition.parent ? items.find_at(kind, place, name) : items.find_in(kind, glossary, name);
    if (item == nullptr) {
      item = &items.create(kind, place, definition.attributes);
    } else {
      // The name may be an earlier one, or a path.
      items.update(*item, items.place_of(*item), without_name(definition.attributes, arena));
    }
    if (definition.categories) {
      std::vector<Target> targets;
      for (const std::string_view category : *definition.categories) {
        checkpoint();
        targets.push_back({&items.require_in(GlossaryKind::Category, glossary, category)});
      }
      items.set_links(*item, field::kCategories, targets);
    }
    return item->guid;
  });
}

Guid move_category(Session& session, std::string_view glossary, std::string_view name,
                   std::string_view parent, Arena& arena) {
  return write(session, arena, [&](Editor& editor) {
    GlossaryEditor items(editor);
    const Record& anchor = items.require_glossary(glossary);
    const Record& category = items.require_in(GlossaryKind::Category, &anchor, name);
    items.update(category, place_under(items, &anchor, parent), {});
    return category.guid;
  });
}

Guid relate_terms(Session& session, const TermName& term, std::string_view relation,
                  const TermName& other, json::Value attributes, Arena& arena) {
  check_relation(relation);
  return write(session, arena, [&](Editor& editor) {
    GlossaryEditor items(editor);
    const Record& holder = require_term(items, term);
    const auto [edge, effect] =
        items.link(holder, relation, {&require_term(items, other), attributes});
    editor.log_links_as(effect == GlossaryEditor::Effect::Created
                            ? graph::Action::RelationshipCreated
                            : graph::Action::RelationshipUpdated);
    return edge->guid;
  });
}

bool unrelate_terms(Session& session, const TermName& term, std::string_view relation,
                    const TermName& other, Arena& arena) {
  check_relation(relation);
  return write(session, arena, [&](Editor& editor) {
    GlossaryEditor items(editor);
    editor.log_links_as(graph::Action::RelationshipDeleted);
    const Record& holder = require_term(items, term);
    const auto edges = items.edges_between(holder, relation, require_term(items, other));
    for (const graph::Edge* edge : edges) editor.graph().remove_edge(*edge);
    return !edges.empty();
  });
}

std::vector<Guid> create_items(Session& session, GlossaryKind kind,
                               std::span<const GlossaryInput> inputs, Omissions& omissions,
                               Arena& arena) {
  return write(session, arena, [&](Editor& editor) {
    GlossaryEditor items(editor);
    std::vector<Guid> guids;
    for (const GlossaryInput& input : inputs) {
      checkpoint();
      const Record& item = items.create(kind, place_for(items, kind, input), input.attributes);
      for (const Record* child : children_in(editor, items, input)) items.adopt(item, *child);
      set_links(editor, items, item, input);
      for (const TagInput& tag : input.tags) put_tag(editor, item, tag, TagMode::Whole, omissions);
      guids.push_back(item.guid);
    }
    return guids;
  });
}

void replace_item(Session& session, GlossaryKind kind, const Guid& guid, const GlossaryInput& input,
                  Arena& arena) {
  write_item(session, kind, guid, arena,
             [&](Editor& editor, GlossaryEditor& items, const Record& item) {
               const GlossaryPlace place = place_for(items, kind, input);
               const std::vector<const Record*> children = children_in(editor, items, input);
               editor.graph().require_lock(item.id, kcv::LockMode::Edit);
               // In this order, a child that is let go can become the parent.
               items.release_children(item, children);
               items.update(item, place, input.attributes);
               for (const Record* child : children) items.adopt(item, *child);
               set_links(editor, items, item, input);
             });
}

void patch_item(Session& session, GlossaryKind kind, const Guid& guid, json::Value attributes,
                Arena& arena) {
  write_item(session, kind, guid, arena, [&](Editor&, GlossaryEditor& items, const Record& item) {
    items.update(item, items.place_of(item), attributes);
  });
}

void delete_item(Session& session, GlossaryKind kind, const Guid& guid, Arena& arena) {
  write_item(session, kind, guid, arena, [](Editor& editor, GlossaryEditor&, const Record& item) {
    plan_delete(editor, std::array{item.id});
  });
}

}  // namespace metagraph::catalog
