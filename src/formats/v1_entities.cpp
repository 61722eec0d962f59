#include "metagraph/formats/v1_entities.h"

#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/json_fields.h"

namespace metagraph::formats {
namespace {

class Converter {
 public:
  explicit Converter(Arena& arena) : arena_(arena), referred_(arena) {}

  json::Value document(std::span<const json::Value> referenceables) {
    json::Array entities(arena_);
    for (const json::Value each : referenceables) {
      if (!each.is_object()) reject("entities", each, "an entity");
      entities.add(entity(each, guid_of(each)));
    }
    return json::Object(arena_)
        .add("entities", entities.value())
        .add("referredEntities", referred_.value())
        .value();
  }

 private:
  std::string_view guid_of(json::Value referenceable) {
    const std::string_view given = text_in(object_in(referenceable, "id"), "id");
    return given.empty() ? arena_.copy(cat("-unnamed-", ++unnamed_)) : given;
  }

  json::Value entity(json::Value referenceable, std::string_view guid) {
    json::Array tags(arena_);
    for (const auto& [name, trait] : object_in(referenceable, "traits").members()) {
      tags.add(typed(json::Value::string(name), trait).value());
    }
    return typed(referenceable["typeName"], referenceable)
        .add("guid", guid)
        .add("version", referenceable["id"]["version"])
        .add("classifications", tags.value())
        .value();
  }

  json::Object typed(json::Value type, json::Value instance) {
    json::Object out(arena_);
    out.add("typeName", type).add("attributes", members(object_in(instance, "values")));
    return out;
  }

  json::Value members(json::Value object) {
    json::Object converted(arena_, object.members().size());
    for (const auto& [key, each] : object.members()) converted.add(key, value(each));
    return converted.value();
  }

  json::Value reference(std::string_view guid, json::Value type) {
    return json::Object(arena_).add("guid", guid).add("typeName", type).value();
  }

  json::Value nested_entity(json::Value referenceable) {
    const std::string_view guid = guid_of(referenceable);
    // An entity is spelt out wherever it occurs, or else has no values.
    if (!referenceable["values"].members().empty() && nested_.insert(guid).second) {
      referred_.add(guid, entity(referenceable, guid));
    }
    return reference(guid, referenceable["typeName"]);
  }

  json::Value value(json::Value sent) {
    checkpoint();
    if (sent.is_array()) {
      json::Array elements(arena_);
      for (const json::Value element : sent.elements()) elements.add(value(element));
      return elements.value();
    }
    if (!sent.is_object()) return sent;
    const std::string_view kind = sent["jsonClass"].text();
    if (kind.ends_with("$_Reference")) return nested_entity(sent);
    if (kind.ends_with("$_Id")) return reference(text_in(sent, "id"), sent["typeName"]);
    if (kind.ends_with("$_Struct")) return typed(sent["typeName"], sent).value();
    const bool is_enum = sent.members().size() == 2 && sent["value"].is_string() &&
                         sent["ordinal"].kind() == json::Kind::Number;
    return is_enum ? sent["value"] : members(sent);
  }

  Arena& arena_;
  json::Object referred_;
  std::unordered_set<std::string_view> nested_;
  std::int64_t unnamed_ = 0;
};

}  // namespace

json::Value from_v1(std::span<const json::Value> referenceables, Arena& arena) {
  return Converter(arena).document(referenceables);
}

}  // namespace metagraph::formats
