#include "metagraph/catalog/glossary_editor.h"

#include <algorithm>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/value_encoder.h"

namespace metagraph::catalog {
namespace {

using graph::Edge;
using graph::Record;

constexpr std::string_view kQualifiedName = "qualifiedName";

Code for_kind(GlossaryKind kind, Code glossary, Code category, Code term) {
  return std::array{glossary, category, term}.at(static_cast<std::size_t>(kind));
}

std::string_view given_qualified_name(GlossaryKind kind, json::Value attributes) {
  return kind == GlossaryKind::Glossary ? attributes[kQualifiedName].text() : "";
}

json::Value with_qualified_name(json::Value attributes, std::string_view name, Arena& arena) {
  return with_member(attributes, kQualifiedName, json::copied(name, arena), arena);
}

Bytes merged(const types::Type& type, json::Value sent, Bytes stored, Arena& arena) {
  return arena.copy(
      types::ValueEncoder({.partial = true, .keep_nulls = true}).fields(type, sent, stored, false));
}

}  // namespace

void GlossaryEditor::check_name(GlossaryKind kind, std::string_view name) const {
  if (name.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw Error(
        for_kind(kind, Code::GlossaryNameMissing, Code::CategoryNameMissing, Code::TermNameMissing),
        cat("the ", noun_of(kind), " has no name"));
  }
  if (name.find_first_of("@.<>") != std::string_view::npos) {
    throw Error(Code::InvalidGlossaryName,
                cat(in_quotes(name), " cannot be the name of a ", noun_of(kind)),
                R"(A name may not contain "@", ".", "<" or ">".)");
  }
}

void GlossaryEditor::check_is_free(const Record* holder, const Record* item) const {
  if (holder == nullptr || holder == item) return;
  const std::string_view qualified = qualified_name(*holder);
  const bool renamed = qualified.substr(0, qualified.find_first_of("@.")) != name(*holder);
  throw Error(for_kind(kind(*holder), Code::GlossaryExists, Code::CategoryExists, Code::TermExists),
              cat(describe(*holder), " exists already",
                  renamed ? cat(", under the name ", in_quotes(name(*holder))) : ""),
              item == nullptr ? "" : cat("Choose another name for ", describe(*item), '.'));
}

void GlossaryEditor::check_parent(const Record* glossary, const Record& parent,
                                  std::string_view child_name) {
  if (single(parent, field::kAnchor) == glossary) return;
  throw Error(Code::CategoryOfOtherGlossary,
              cat("category ", in_quotes(child_name), " cannot be under ", describe(parent),
                  ", which is in another glossary"));
}

void GlossaryEditor::check_no_cycle(const Record& category, const Record& parent) {
  // Relationships that were made directly may form a cycle already.
  std::unordered_set<const Record*> met;
  for (const Record* above = &parent; above != nullptr && met.insert(above).second;
       above = single(*above, field::kParent)) {
    checkpoint();
    if (above != &category) continue;
    throw Error(
        Code::BadRequest,
        cat(describe(category), " cannot be under ",
            &parent == &category ? "itself" : cat("its own descendant ", describe(parent))));
  }
}

const Record& GlossaryEditor::create(GlossaryKind kind, const GlossaryPlace& place,
                                     json::Value attributes) {
  const std::string_view name = attributes["name"].text();
  check_name(kind, name);
  if (place.parent != nullptr) check_parent(place.glossary, *place.parent, name);
  const std::string_view given = given_qualified_name(kind, attributes);
  check_is_free(given.empty() ? find_at(kind, place, name) : find_qualified(kind, given), nullptr);
  return create_unchecked(kind, place, attributes);
}

const Record& GlossaryEditor::create_unchecked(GlossaryKind kind, const GlossaryPlace& place,
                                               json::Value attributes) {
  const std::string_view name = attributes["name"].text();
  const std::string_view given = given_qualified_name(kind, attributes);
  Arena& arena = editor_.arena();
  const json::Value all = with_qualified_name(
      attributes, given.empty() ? qualify(place, name) : std::string(given), arena);
  Record record{.type = type(kind).symbol, .created = editor_.stamp(), .updated = editor_.stamp()};
  record.attributes = arena.copy(types::ValueEncoder().fields(type(kind), all, {}, true));
  const Record& item = editor_.create(record, std::nullopt);
  if (place.glossary != nullptr) link(item, field::kAnchor, {place.glossary});
  if (place.parent != nullptr) link(item, field::kParent, {place.parent});
  return item;
}

void GlossaryEditor::set_attributes(const Record& item, json::Value attributes) {
  Record changed = item;
  changed.attributes = merged(type_of(item), attributes, item.attributes, editor_.arena());
  if (changed == item) return;
  changed.updated = editor_.stamp();
  editor_.save(changed);
}

// No unique value guards a name that is not in the qualified name. Changing the glossary's record
// instead makes whoever else gives out a name there wait, and plan again.
void GlossaryEditor::announce_name_in(const Record& glossary) {
  Record stamped = glossary;
  stamped.updated = {std::max(editor_.stamp().at, glossary.updated.at + 1), editor_.stamp().by};
  editor_.save(stamped);
  editor_.graph().require_lock(glossary.id, kcv::LockMode::Exclusive);
}

void GlossaryEditor::update(const Record& item, const GlossaryPlace& place,
                            json::Value attributes) {
  const json::Value* sent = attributes.find("name");
  const std::string_view new_name = sent != nullptr ? sent->text() : name(item);
  const bool renames = new_name != name(item);
  const bool moves = place != place_of(item);
  if (renames) check_name(kind(item), new_name);
  if (moves && place.parent != nullptr) {
    check_parent(place.glossary, *place.parent, new_name);
    check_no_cycle(item, *place.parent);
  }
  if (renames || moves) check_is_free(find_at(kind(item), place, new_name), &item);
  if (renames && place.glossary != nullptr) announce_name_in(*place.glossary);

  set_attributes(item, with_qualified_name(attributes, qualified_name(item), editor_.arena()));
  if (!moves) return;
  if (place.glossary != nullptr) {
    editor_.graph().require_lock(place.glossary->id,
                                 kcv::LockMode::Link);  // For announce_name_in().
  }
  set_single(item, field::kAnchor, place.glossary);
  set_single(item, field::kParent, place.parent);
  requalify(std::array{&item});
}

void GlossaryEditor::release_children(const Record& category, std::span<const Record* const> kept) {
  const std::unordered_set<const Record*> staying(kept.begin(), kept.end());
  for (const Related& child : linked(category, field::kChildren)) {
    checkpoint();
    if (staying.contains(child.far) || editor_.graph().hides(child.far->id)) continue;
    update(*child.far, {place_of(*child.far).glossary}, {});
  }
}

void GlossaryEditor::adopt(const Record& parent, const Record& child) {
  update(child, {place_of(child).glossary, &parent}, {});
}

void GlossaryEditor::requalify(std::span<const Record* const> roots) {
  std::unordered_set<const Record*> met(roots.begin(), roots.end());
  for (std::vector<const Record*> level(roots.begin(), roots.end()); !level.empty();) {
    load(level, std::array{field::kAnchor, field::kParent, field::kChildren});
    editor_.load_unique_values(level);
    std::vector<const Record*> next;
    for (const Record* item : level) {
      checkpoint();
      // Whoever puts a category under this one must wait: two moves could otherwise close a cycle.
      editor_.graph().require_lock(item->id, kcv::LockMode::Exclusive);
      editor_.graph().require_shown(item->id);
      const GlossaryPlace place = place_of(*item);
      const std::string qualified = qualify(place, name(*item));
      check_is_free(find_qualified(kind(*item), qualified), item);
      set_attributes(*item, with_qualified_name({}, qualified, editor_.arena()));
      for (const Related& child : linked(*item, field::kChildren)) {
        if (!met.insert(child.far).second) continue;
        set_single(*child.far, field::kAnchor, place.glossary);
        next.push_back(child.far);
      }
    }
    level = std::move(next);
  }
}

void GlossaryEditor::set_single(const Record& holder, std::string_view field, const Record* far) {
  if (single(holder, field) == far) return;
  const Target target{far};
  set_links(holder, field, {&target, far != nullptr ? 1U : 0U});
}

void GlossaryEditor::set_links(const Record& holder, std::string_view field,
                               std::span<const Target> targets) {
  // Two lists that are sent at once must not be merged.
  editor_.graph().require_lock(holder.id, kcv::LockMode::Edit);
  std::unordered_set<const Record*> wanted;
  for (const Target& target : targets) wanted.insert(target.far);
  for (const Related& related : linked(holder, field)) {
    checkpoint();
    // Of a list, the caller has sent only what they could see.
    const bool stays_unseen = editor_.graph().hides(related.far->id) &&
                              (targets.empty() || !is_single(link_attribute(holder, field)));
    if (wanted.contains(related.far) || stays_unseen) continue;
    editor_.graph().remove_edge(*related.linked.edge);
  }
  for (const Target& target : targets) link(holder, field, target);
}

std::vector<const Edge*> GlossaryEditor::edges_between(const Record& holder, std::string_view field,
                                                       const Record& far, bool deleted) {
  std::vector<const Edge*> found;
  for (const Lane& lane : lanes_of(link_attribute(holder, field))) {
    graph::EdgeQuery query = lane.query(holder.id, deleted);
    query.far = far.id;
    std::ranges::copy(editor_.graph().edges(query), std::back_inserter(found));
  }
  return found;
}

GlossaryEditor::Linked GlossaryEditor::link(const Record& holder, std::string_view field,
                                            const Target& target) {
  checkpoint();
  graph::Workspace& graph = editor_.graph();
  const Record& far = *target.far;
  if (&far == &holder) {
    throw Error(Code::TermRelatedToItself,
                cat(describe(holder), " cannot have itself among its ", field));
  }
  const types::Link& link = link_attribute(holder, field).links.front();
  const std::vector<const Edge*> stored = edges_between(holder, field, far);
  Edge edge = stored.empty() ? editor_.draft_edge(holder, link, far) : *stored[0];
  try {
    edge.attributes = merged(*link.relationship, target.attributes, edge.attributes, graph.arena());
  } catch (const Error& error) {
    if (ends_the_call(error)) throw;
    throw Error(Code::InvalidRelationshipValue,
                cat(field, " of ", describe(holder), ": ", error.message()), error.hint());
  }
  if (!stored.empty()) {
    if (edge == *stored[0]) return {stored[0], Effect::Unchanged};
    edge.updated = editor_.stamp();
    graph.update_edge(*stored[0], edge);
    return {stored[0], Effect::Updated};
  }
  // Writers from the two ends of a symmetric relationship would not meet at any cell.
  if (link.symmetric) {
    graph.require_lock(holder.id, kcv::LockMode::Edit);
    graph.require_lock(far.id, kcv::LockMode::Edit);
  }
  edge.guid = graph.new_edge_guid(edge.from, edge.to);
  return {&graph.add_edge(edge), Effect::Created};
}

}  // namespace metagraph::catalog
