#include "metagraph/formats/tag_json.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/types/scalars.h"
#include "metagraph/types/value_json.h"

namespace metagraph::formats {
namespace {

catalog::TagInput read_tag(json::Value tag) {
  checkpoint();
  if (text_in(tag, "typeName").empty()) {
    throw Error(Code::InvalidParameters, cat(json::excerpt(tag), " is not a classification"),
                R"(Write {"typeName": "PII"}.)");
  }
  return {text_in(tag, "typeName"),
          object_in(tag, "attributes"),
          boolean_in(tag, "propagate"),
          array_in(tag, "validityPeriods"),
          boolean_in(tag, "removePropagationsOnEntityDelete"),
          text_in(tag, "entityGuid")};
}

}  // namespace

std::vector<catalog::TagInput> read_tags(json::Value classifications) {
  if (!classifications.is_array() && !classifications.is_null()) return {read_tag(classifications)};
  std::vector<catalog::TagInput> tags;
  for (const json::Value tag : classifications.elements()) tags.push_back(read_tag(tag));
  return tags;
}

json::Value read_periods(json::Value periods, Arena& arena) {
  return periods.is_array() || periods.is_null() ? periods
                                                 : json::Array(arena).add(periods).value();
}

std::string_view status_of(graph::SourceState state) {
  constexpr std::array<std::string_view, 3> kNames{"ACTIVE", "DELETED", "PURGED"};
  return kNames[static_cast<std::size_t>(state)];
}

json::Value write_tag_attributes(const graph::Tagging& tagging, const types::Registry& types,
                                 Arena& arena) {
  json::Object attributes(arena, 0);
  types::add_attributes(attributes, types.at(tagging.id.type), tagging.attributes, types.symbols(),
                        arena);
  return attributes.value();
}

json::Value write_tag(const graph::Tagging& tagging, json::Value attributes,
                      const types::Registry& types, Arena& arena) {
  checkpoint();
  return json::Object(arena, 7)
      .add("typeName", types.symbols().name(tagging.id.type))
      .add_if_set("attributes", attributes.members().empty() ? json::Value() : attributes)
      .add("entityGuid", json::guid(tagging.source_guid, arena))
      .add("entityStatus", status_of(tagging.source_state))
      .add("propagate", json::Value::boolean(tagging.propagates))
      .add("removePropagationsOnEntityDelete", json::Value::boolean(tagging.leaves_with_source))
      .add_if_set("validityPeriods", types::plain_json(tagging.periods, arena))
      .value();
}

json::Value write_tag(const graph::Tagging& tagging, const types::Registry& types, Arena& arena) {
  return write_tag(tagging, write_tag_attributes(tagging, types, arena), types, arena);
}

json::Value write_tags(std::span<const catalog::HeldTag> tags, const types::Registry& types,
                       Arena& arena) {
  if (tags.empty()) return {};
  json::Array shown(arena);
  for (const catalog::HeldTag& tag : tags) {
    if (tag.is_shown) shown.add(write_tag(*tag.tagging, types, arena));
  }
  return shown.empty() ? json::Value() : shown.value();
}

json::Value write_blocks(Bytes extras, const types::Registry& types, Arena& arena) {
  json::Array blocks(arena);
  for (const auto& [type, source] : graph::blocks_in(extras)) {
    blocks.add(json::Object(arena, 2)
                   .add("typeName", types.symbols().name(type))
                   .add_if_set("entityGuid",
                               source ? json::guid(source->first_guid, arena) : json::Value())
                   .value());
  }
  return blocks.value();
}

}  // namespace metagraph::formats
