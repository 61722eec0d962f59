#include "metagraph/catalog/glossary_assignments.h"

#include <algorithm>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/glossary_editor.h"
#include "metagraph/catalog/records.h"

namespace metagraph::catalog {
namespace {

using graph::Edge;
using graph::Record;

const Record& require_term(GlossaryEditor& items, const TermId& id) {
  if (const Guid* guid = std::get_if<Guid>(&id)) return items.require(GlossaryKind::Term, *guid);
  const auto& name = std::get<TermName>(id);
  return items.require_named(GlossaryKind::Term, name.glossary, name.name);
}

struct Ends {
  const Record& term;
  const types::Link& link;
  std::vector<const Record*> entities;
};

// With the edges between them in each of `states` (deleted or not) loaded.
Ends load_ends(Editor& editor, GlossaryEditor& items, const TermId& id,
               std::span<const Assignment> assignments, std::initializer_list<bool> states) {
  const Record& term = require_term(items, id);
  const types::Link& link = items.link_attribute(term, field::kAssigned).links.front();
  std::vector<Guid> guids(assignments.size());
  std::ranges::transform(assignments, guids.begin(), &Assignment::entity);
  editor.graph().load_guids(guids);
  std::vector<const Record*> entities;
  std::vector<graph::EdgeQuery> queries;
  for (const Guid& guid : guids) {
    checkpoint();
    const Record* entity = entities.emplace_back(&editor.require(guid));
    for (const bool deleted : states) {
      queries.push_back({term.id, link.label, link.direction, deleted, entity->id});
    }
  }
  editor.graph().load_edges(queries);
  return {term, link, std::move(entities)};
}

void check_assignable(const types::Type& type, const Record& entity, const types::Link& link) {
  if (!type.is_a(*link.target)) {
    throw Error(Code::WrongEndType, cat(describe(type, entity), " cannot have a term, not being a ",
                                        link.target->name()));
  }
  if (entity.deleted) {
    throw Error(Code::BadRequest,
                cat(describe(type, entity), " is deleted, and cannot get a term"));
  }
}

}  // namespace

std::int64_t assign_term(Session& session, const TermId& term,
                         std::span<const Assignment> assignments, Arena& arena) {
  return write(session, arena, [&](Editor& editor) {
    GlossaryEditor items(editor);
    const auto [holder, link, entities] = load_ends(editor, items, term, assignments, {false});
    editor.log_links_as(graph::Action::RelationshipUpdated);
    std::unordered_set<const Edge*> changed;
    for (std::size_t i = 0; i < entities.size(); ++i) {
      check_assignable(editor.type_of(*entities[i]), *entities[i], link);
      const auto [edge, effect] =
          items.link(holder, field::kAssigned, {entities[i], assignments[i].attributes});
      if (effect != GlossaryEditor::Effect::Unchanged) changed.insert(edge);
      if (effect != GlossaryEditor::Effect::Created) continue;
      for (const Record* end : {&holder, entities[i]})
        editor.log_links_as(graph::Action::TermAdded, end->id);
    }
    return static_cast<std::int64_t>(changed.size());
  });
}

std::int64_t unassign_term(Session& session, const TermId& term,
                           std::span<const Assignment> assignments, Arena& arena) {
  return write(session, arena, [&](Editor& editor) {
    GlossaryEditor items(editor);
    const auto [holder, link, entities] =
        load_ends(editor, items, term, assignments, {false, true});
    editor.log_links_as(graph::Action::TermRemoved);
    std::unordered_set<const Edge*> doomed;
    for (std::size_t i = 0; i < entities.size(); ++i) {
      checkpoint();
      const std::optional<Guid>& named = assignments[i].relationship;
      bool found = false;
      for (const bool deleted : {false, true}) {
        for (const Edge* edge :
             items.edges_between(holder, field::kAssigned, *entities[i], deleted)) {
          if (named && edge->guid != *named) continue;
          doomed.insert(edge);
          found = true;
        }
      }
      if (named && !found) {
        throw Error(
            Code::AssignmentGuidWrong,
            cat("relationship ", named->to_string(), " does not assign ", items.describe(holder),
                " to ", describe(editor.type_of(*entities[i]), *entities[i])));
      }
    }
    for (const Edge* edge : doomed) editor.graph().remove_edge(*edge);
    return static_cast<std::int64_t>(doomed.size());
  });
}

}  // namespace metagraph::catalog
