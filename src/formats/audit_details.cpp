#include "metagraph/formats/audit_details.h"

#include <set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/difference_json.h"
#include "metagraph/formats/entity_json.h"

namespace metagraph::formats {
namespace {

using graph::Action;
using Details = std::vector<std::string>;

constexpr std::string_view kTermType = "AtlasGlossaryTerm";
constexpr std::array<std::string_view, 5> kHeaderAttributes{"qualifiedName", "name", "description",
                                                            "owner", "createTime"};

// What the event gave the entity, with enough to tell which it is.
std::string entity_text(const graph::Event& event, const DifferenceJson& values,
                        const types::Registry& types, Arena& arena) {
  json::Object attributes(arena);
  if (event.qualified_name) attributes.add("qualifiedName", *event.qualified_name);
  for (const auto& [key, value] : values.after["attributes"].members()) {
    if (key != "qualifiedName" || !event.qualified_name) attributes.add(key, value);
  }
  json::Object out(arena);
  for (const auto& [key, value] : values.after.members()) {
    if (key != "attributes" && key != "guid" && key != "status") out.add(key, value);
  }
  out.add("typeName", types.symbols().name(event.type))
      .add("guid", json::guid(event.guid, arena))
      .add("status", status_of(event.deleted))
      .add("attributes", attributes.value())
      .add_if_set("removedRelationshipAttributes", values.before["relationshipAttributes"]);
  return json::dump(out.value());
}

// The labels of `these` that `others` lacks, with blanks between.
std::string labels_beyond(json::Value these, json::Value others) {
  std::set<std::string_view> known;
  for (const json::Value label : others["labels"].elements()) known.insert(label.text());
  std::string text;
  for (const json::Value label : these["labels"].elements()) {
    checkpoint();
    if (!known.contains(label.text())) text += cat(text.empty() ? "" : " ", label.text());
  }
  return text;
}

// The keys whose values differ between two objects.
std::set<std::string_view> differing_keys(json::Value a, json::Value b) {
  std::set<std::string_view> keys;
  for (const json::Value side : {a, b}) {
    for (const auto& [key, value] : side.members()) {
      checkpoint();
      if (json::dump(a[key]) != json::dump(b[key])) keys.insert(key);
    }
  }
  return keys;
}

Details business_details(const DifferenceJson& values, Arena& arena) {
  const json::Value before = values.before["businessAttributes"];
  const json::Value after = values.after["businessAttributes"];
  Details details;
  for (const std::string_view metadata : differing_keys(before, after)) {
    json::Object attributes(arena);
    for (const std::string_view name : differing_keys(before[metadata], after[metadata])) {
      attributes.add(name, after[metadata][name]);
    }
    const json::Value changed =
        json::Object(arena).add("typeName", metadata).add("attributes", attributes.value()).value();
    details.push_back(cat("Updated business attributes: ", json::dump(changed)));
  }
  return details;
}

// The term is not known if its assignment had been deleted before, with the entity.
std::string term_text(const catalog::Side& side, Arena& arena) {
  json::Object term(arena);
  if (!side.edges.empty()) {
    const graph::Event& far = *side.edges.front().far;
    const std::string_view qualified_name = far.qualified_name.value_or("");
    term.add("guid", json::guid(far.guid, arena))
        .add("qualifiedName", qualified_name)
        .add("name", qualified_name.substr(0, qualified_name.find('@')));
  }
  return json::dump(term.value());
}

std::string tag_details(const graph::Event& event, json::Value after,
                        const types::Registry& types) {
  const Action action = event.action;
  const std::string_view noun =
      action >= Action::CopyAdded ? " propagated classification: " : " classification: ";
  const std::string_view name = types.symbols().name(event.tag.type);
  if (action == Action::TagRemoved || action == Action::CopyRemoved) {
    return cat("Deleted", noun, name);
  }
  const std::span<const json::Value> tags = after["classifications"].elements();
  const json::Member only_name{"typeName", json::Value::string(name)};
  return cat(action == Action::TagAdded || action == Action::CopyAdded ? "Added" : "Updated", noun,
             json::dump(tags.empty() ? json::Value::object({&only_name, 1}) : tags.front()));
}

}  // namespace

Details write_audit_details(const catalog::Entry& entry, const catalog::Difference& difference,
                            const types::Registry& types) {
  const graph::Event& event = entry.event;
  Arena arena;
  const auto values = [&] { return write_difference(event, difference, types, arena); };
  if (event.is_about_tag()) return {tag_details(event, values().after, types)};
  const bool is_import = entry.change.origin == graph::Origin::Import;
  const auto with_entity = [&](std::string_view verb) {
    return cat(verb, is_import ? " by import: " : ": ", entity_text(event, values(), types, arena));
  };
  switch (event.action) {
    case Action::Created:
      return {with_entity("Created")};
    case Action::Updated:
    case Action::Linked:
      return {with_entity("Updated")};
    case Action::CustomAttributesUpdated:
      return {with_entity(is_import ? "Updated" : "Updated custom attribute")};
    case Action::Deleted:
      return {"Deleted entity"};
    case Action::Purged: {
      const graph::Record record =
          difference.before.record.value_or(graph::Record{.guid = event.guid, .type = event.type});
      return {cat("Purged: ", json::dump(write_purged_header(record, types, arena)))};
    }
    case Action::LabelsAdded:
    case Action::LabelsDeleted: {
      const auto [before, after] = values();
      return {event.action == Action::LabelsAdded
                  ? cat("Added labels: ", labels_beyond(after, before))
                  : cat("Deleted labels: ", labels_beyond(before, after))};
    }
    case Action::BusinessAttributesUpdated:
      return business_details(values(), arena);
    case Action::TermAdded:
    case Action::TermRemoved:
      if (types.symbols().name(event.type) == kTermType) return {};
      return {event.action == Action::TermAdded
                  ? cat("Added term: ", term_text(difference.after, arena))
                  : cat("Deleted term: ", term_text(difference.before, arena))};
    default:
      return {};
  }
}

json::Value write_purged_header(const graph::Record& record, const types::Registry& types,
                                Arena& arena) {
  const json::Value stored =
      write_difference({Action::Purged}, {.before = {record}}, types, arena).before["attributes"];
  json::Object attributes(arena);
  for (const std::string_view name : kHeaderAttributes) attributes.add_if_set(name, stored[name]);
  const json::Value name = stored[stored["name"].is_string() ? "name" : "qualifiedName"];
  return json::Object(arena, 5)
      .add("typeName", types.symbols().name(record.type))
      .add("guid", json::guid(record.guid, arena))
      .add("status", status_of(record.deleted))
      .add("attributes", attributes.value())
      .add_if_set("displayText", name.is_string() ? name : json::Value())
      .value();
}

}  // namespace metagraph::formats
