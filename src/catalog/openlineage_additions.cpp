#include "metagraph/catalog/openlineage_additions.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/extras.h"
#include "metagraph/catalog/flows.h"
#include "metagraph/catalog/openlineage.h"
#include "metagraph/catalog/openlineage_extras.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/tag_values.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog::openlineage {
namespace {

using graph::Direction;
using graph::Edge;
using graph::Record;

constexpr std::array<std::string_view, 4> kTexts{"description", "userDescription", "displayName",
                                                 "owner"};

// Whether the end that sees `edge` in `direction` is active, of the right type, and not taken.
bool end_accepts(Editor& editor, const Edge& edge, Direction direction) {
  const Record& record = editor.graph().record(edge.near(direction));
  if (record.deleted) return false;
  if (edge.relationship == graph::Symbol::None) return true;
  const types::Type& type = editor.type_of(record);
  for (const types::Link& link : editor.types().at(edge.relationship).end_links) {
    if (link.direction == direction && !link.symmetric) continue;
    if (link.target != nullptr && !type.is_a(*link.target)) return false;
    const types::Attribute* attribute = far_attribute(link, type);
    if (attribute == nullptr || !is_single(*attribute)) continue;
    editor.graph().require_lock(record.id, kcv::LockMode::Edit);
    if (!editor.edges_of(record, *attribute).empty()) return false;
  }
  return true;
}

bool may_be_active(Editor& editor, const Edge& edge) {
  return end_accepts(editor, edge, Direction::Out) && end_accepts(editor, edge, Direction::In) &&
         editor.graph().edges({edge.from, edge.label, Direction::Out, false, edge.to}).empty();
}

void move_edges(Editor& editor, const Record& from, const Record& to) {
  for (const Edge* edge : editor.graph().edges({.vertex = from.id})) {
    checkpoint();
    if (edge->deleted || !is_addition(*edge)) continue;
    Edge moved = *edge;
    if (moved.from == from.id) moved.from = to.id;
    if (moved.to == from.id) moved.to = to.id;
    moved.updated = editor.stamp();
    editor.delete_edge(*edge);
    if (!may_be_active(editor, moved)) continue;
    moved.guid = editor.graph().new_edge_guid(moved.from, moved.to);
    editor.graph().add_edge(moved);
  }
}

std::string tag_text(const Editor& editor, const graph::TagId& tag) {
  return cat("tag ", in_quotes(editor.types().symbols().name(tag.type)));
}

void move_tags(Editor& editor, const Record& from, const Record& to, Leftovers& left) {
  for (const graph::TagId& tag : editor.tags().tags_of(from.id)) {
    if (tag.source != from.id) continue;
    std::optional<graph::Tagging> tagging = direct_tagging(editor, tag);
    if (!tagging) continue;
    if (!may_have_tag(editor.type_of(to), editor.types().at(tag.type))) {
      left.push_back(tag_text(editor, tag));
      continue;
    }
    extend_blocks(editor, tag, to.id);
    editor.tags().remove(graph::Holding::direct(tag));
    tagging->id.source = to.id;
    tagging->source_guid = to.guid;
    if (!direct_tagging(editor, tagging->id)) editor.tags().put(*tagging);
  }
}

std::string_view reported_text(const types::Type& type, const Record& record,
                               std::string_view attribute) {
  if (attribute == "description") {
    return text_of(type.attribute("documentation"), record).value_or("");
  }
  if (attribute != "owner") return {};
  const types::Attribute* owners = type.attribute("owners");
  if (owners == nullptr) return text_of(type.attribute("role"), record).value_or("");
  const std::vector<Bytes> names =
      graph::StoredValue(graph::find_field(record.attributes, owners->symbol)).elements();
  return names.empty() || names[0].empty() ? "" : graph::StoredValue(names[0]).string();
}

}  // namespace

bool is_addition(const Edge& edge) { return edge.created.by != kAuthor; }

std::string_view added_text(const types::Type& type, const Record& record,
                            std::string_view attribute) {
  const std::string_view text = text_of(type.attribute(attribute), record).value_or("");
  return text == reported_text(type, record, attribute) ? "" : text;
}

void restore_additions(Editor& editor, const Record& record, const graph::Stamp& deletion) {
  for (const Edge* edge : editor.graph().edges({.vertex = record.id, .deleted = true})) {
    checkpoint();
    if (edge->updated != deletion || !is_addition(*edge) || !may_be_active(editor, *edge)) continue;
    Edge restored = *edge;
    restored.deleted = false;
    restored.updated = editor.stamp();
    editor.graph().update_edge(*edge, restored);
  }
}

Record move_additions(Editor& editor, const Record& from, const Record& to, Leftovers& left) {
  move_tags(editor, from, to, left);
  move_edges(editor, from, to);
  Record enriched = to;
  const types::Type& type = editor.type_of(from);
  for (const std::string_view name : kTexts) {
    if (!added_text(type, from, name).empty() && added_text(editor.type_of(to), to, name).empty()) {
      const graph::Symbol symbol = type.attribute(name)->symbol;
      enriched.attributes = editor.arena().copy(graph::with_field(
          enriched.attributes, symbol, graph::find_field(from.attributes, symbol)));
    }
  }
  enriched.extras = merged_extras(editor, from, to, left);
  return enriched;
}

Leftovers additions_of(Editor& editor, const Record& record) {
  Leftovers all;
  for (const graph::TagId& tag : editor.tags().tags_of(record.id)) {
    if (tag.source == record.id) all.push_back(tag_text(editor, tag));
  }
  if (std::ranges::any_of(editor.graph().edges({.vertex = record.id}),
                          [](const Edge* edge) { return is_addition(*edge); })) {
    all.emplace_back("terms or relationships");
  }
  for (const std::string_view name : kTexts) {
    if (!added_text(editor.type_of(record), record, name).empty()) all.emplace_back(name);
  }
  if (!labels_in(record.extras).empty()) all.emplace_back("labels");
  if (!graph::find_field(record.extras, graph::extra::kCustomAttributes).empty()) {
    all.emplace_back("custom attributes");
  }
  if (!graph::find_field(record.extras, graph::extra::kBusinessAttributes).empty()) {
    all.emplace_back("business metadata");
  }
  return all;
}

}  // namespace metagraph::catalog::openlineage
