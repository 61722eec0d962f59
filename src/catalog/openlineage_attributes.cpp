#include "metagraph/catalog/openlineage_attributes.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/openlineage_additions.h"
#include "metagraph/catalog/openlineage_event.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/scalars.h"

namespace metagraph::catalog::openlineage {
namespace {

void add_unless_edited(json::Object& attributes, const Writer& writer, const graph::Record* stored,
                       std::string_view name, std::string_view text) {
  if (stored == nullptr || added_text(writer.editor().type_of(*stored), *stored, name).empty()) {
    attributes.add(name, text_or_null(text));
  }
}

bool is_json(std::string_view text, Arena& arena) {
  try {
    return json::parse(text, arena).is_object();
  } catch (const Error& error) {
    if (ends_the_call(error)) throw;
    return false;
  }
}

}  // namespace

json::Value facet_of(const Note& note, std::string_view name, Arena& arena) {
  const Fact* fact = note.find(Topic::Facet, name);
  return fact == nullptr || fact->value.empty() ? json::Value() : json::parse(fact->value, arena);
}

std::map<std::string_view, Names> tags_by_field(const Note& note, Arena& arena) {
  std::map<std::string_view, Names> tags;
  for (const json::Value tag : facet_of(note, "tags", arena)["tags"].elements()) {
    checkpoint();
    const json::Value value = tag["value"];
    const std::string text = value.is_string() ? std::string(value.text()) : json::dump(value);
    tags[tag["field"].text()].insert(
        value.is_null() ? tag["key"].text() : arena.copy(cat(tag["key"].text(), '=', text)));
  }
  return tags;
}

json::Value text_or_null(std::string_view text) {
  return text.empty() ? json::Value() : json::Value::string(text);
}

json::Value list_or_null(const Names& texts, Arena& arena) {
  json::Array list(arena);
  for (const std::string_view text : texts) list.add(json::Value::string(text));
  return list.empty() ? json::Value() : list.value();
}

void add_notes(json::Object& attributes, const Writer& writer, const graph::Record* stored,
               std::string_view documentation, const Names& tags) {
  attributes.add("documentation", text_or_null(documentation))
      .add("reportedTags", list_or_null(tags, writer.editor().arena()));
  add_unless_edited(attributes, writer, stored, "description", documentation);
}

json::Object shared_attributes(const Writer& writer, const graph::Record* stored,
                               std::string_view qualified_name, const Note& note) {
  Arena& arena = writer.editor().arena();
  const Name name = Name::of(qualified_name);
  json::Object attributes(arena);
  attributes.add("qualifiedName", qualified_name)
      .add("name", json::copied(name.name, arena))
      .add("namespace", json::copied(name.space, arena));
  add_notes(attributes, writer, stored,
            facet_of(note, "documentation", arena)["description"].text(),
            tags_by_field(note, arena)[""]);

  json::Array owners(arena);
  for (const json::Value owner : facet_of(note, "ownership", arena)["owners"].elements()) {
    if (!owner["name"].text().empty()) owners.add(json::Value::string(owner["name"].text()));
  }
  attributes.add("owners", owners.empty() ? json::Value() : owners.value());
  add_unless_edited(attributes, writer, stored, "owner",
                    owners.empty() ? "" : owners.value().elements()[0].text());

  json::Object facets(arena);
  for (const auto& [key, fact] : note.about(Topic::Facet)) {
    // Each name of a dataset may list other symlinks, and they would take turns.
    if (!fact.value.empty() && key.second != "symlinks") facets.add(key.second, fact.value);
  }
  return attributes.add("facets", facets.value());
}

void adopt_facets(const Writer& writer, const graph::Record& record, Moment when, Note& note) {
  const types::Attribute* attribute = writer.editor().type_of(record).attribute("facets");
  if (attribute == nullptr) return;
  Arena& arena = writer.editor().arena();
  const Bytes stored = graph::find_field(record.attributes, attribute->symbol);
  for (const auto& [name, text] : types::plain_json(stored, arena).members()) {
    if (is_json(text.text(), arena)) note.offer(Topic::Facet, name, {when, text.text()});
  }
}

}  // namespace metagraph::catalog::openlineage
