#include "metagraph/formats/notification_json.h"

#include <algorithm>
#include <array>

#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/tag_json.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/value_json.h"

namespace metagraph::formats {
namespace {

using catalog::Announced;
using catalog::Notice;

constexpr std::array<std::string_view, 6> kOperationNames{
    "ENTITY_CREATE",      "ENTITY_UPDATE",         "ENTITY_DELETE",
    "CLASSIFICATION_ADD", "CLASSIFICATION_UPDATE", "CLASSIFICATION_DELETE"};

json::Value attributes_of(const Notice& notice, const types::Type& type, Arena& arena) {
  json::Object out(arena);
  if (notice.record == nullptr) {
    if (notice.event.qualified_name) out.add("qualifiedName", *notice.event.qualified_name);
    return out.value();
  }
  graph::FieldCursor fields(notice.record->attributes);
  for (const types::Attribute& attribute : type.attributes) {
    const Bytes stored = fields.seek(attribute.symbol);
    const bool is_sent =
        std::ranges::count(type.header_attributes, &attribute) > 0 ||
        (attribute.def->include_in_notification && notice.operation != Announced::Delete);
    if (!is_sent || stored.empty()) continue;
    out.add(attribute.name(),
            types::value_json(*attribute.type, stored, notice.types.symbols(), arena));
  }
  return out.value();
}

// Ranger's policies name a tag, and know nothing of its subtypes.
json::Value as_supertype(json::Value tag, const types::Type& supertype, Arena& arena) {
  json::Object attributes(arena);
  for (const auto& [name, value] : tag["attributes"].members()) {
    if (supertype.attribute(name) != nullptr) attributes.add(name, value);
  }
  return json::Object(arena)
      .add("typeName", supertype.name())
      .add_if_set("attributes", attributes.empty() ? json::Value() : attributes.value())
      .add("entityGuid", tag["entityGuid"])
      .add("entityStatus", tag["entityStatus"])
      .add("propagate", tag["propagate"])
      .value();
}

void add_tags(json::Object& entity, const Notice& notice, Arena& arena) {
  json::Array tags(arena);
  for (const catalog::HeldTag& held : notice.tags) {
    if (!held.is_shown) continue;
    const json::Value tag = write_tag(*held.tagging, notice.types, arena);
    tags.add(tag);
    for (const types::Type* supertype : notice.types.at(held.tagging->id.type).ancestors) {
      tags.add(as_supertype(tag, *supertype, arena));
    }
  }
  if (tags.empty()) return;
  json::Array names(arena);
  for (const json::Value tag : tags.value().elements()) names.add(tag["typeName"]);
  entity.add("classifications", tags.value()).add("classificationNames", names.value());
}

json::Value entity_of(const Notice& notice, Arena& arena) {
  const types::Type& type = notice.types.at(notice.event.type);
  const json::Value attributes = attributes_of(notice, type, arena);
  const json::Value name = attributes["name"];
  const bool is_delete = notice.operation == Announced::Delete;
  json::Object entity(arena, 8);
  entity.add("typeName", type.name())
      .add("guid", json::guid(notice.event.guid, arena))
      .add("status", status_of(notice.event.deleted || is_delete))
      .add("isIncomplete",
           json::Value::boolean(notice.record != nullptr && notice.record->incomplete))
      .add_if_set("displayText", name.is_string() ? name : attributes["qualifiedName"])
      .add("attributes", attributes);
  if (!is_delete) add_tags(entity, notice, arena);
  return entity.value();
}

}  // namespace

json::Value write_notification(const Notice& notice, Arena& arena) {
  const json::Value one = json::Value::number("1");
  const json::Value time = json::integer(notice.byline.at / 1000, arena);
  return json::Object(arena, 9)
      .add("source", json::Object(arena).add("source", "metagraph").value())
      .add("version", json::Object(arena)
                          .add("version", "1.0.0")
                          .add("versionParts", json::Array(arena).add(one).value())
                          .value())
      .add("msgCompressionKind", "NONE")
      .add("msgSplitIdx", one)
      .add("msgSplitCount", one)
      .add("msgCreatedBy", notice.byline.role)
      .add("msgCreationTime", time)
      .add("spooled", json::Value::boolean(false))
      .add("message",
           json::Object(arena)
               .add("type", "ENTITY_NOTIFICATION_V2")
               .add("operationType", kOperationNames.at(static_cast<std::size_t>(notice.operation)))
               .add("eventTime", time)
               .add("entity", entity_of(notice, arena))
               .value())
      .value();
}

}  // namespace metagraph::formats
