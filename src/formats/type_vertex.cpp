#include "metagraph/formats/type_vertex.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/property_key.h"
#include "metagraph/types/definition_json.h"
#include "metagraph/types/uses.h"

namespace metagraph::formats {
namespace {

using json::Value;
using types::Category;

std::string_view stored_category(Category category) {
  if (category == Category::Entity) return "CLASS";
  if (category == Category::Classification) return "TRAIT";
  return name_of(category);
}

Value as_text(Value value, Arena& arena) {
  return value.is_null() ? value : json::copied(json::dump(value), arena);
}

// The properties of the vertex, taken from the definition as it is served.
class Properties {
 public:
  Properties(const types::Type& type, Arena& arena)
      : def_(type.def), served_(write_definition(type, arena)), arena_(arena), object_(arena) {}

  Value write() {
    if (def_.category == Category::Enum) {
      add_elements();
    } else {
      add_attributes();
    }
    if (def_.category == Category::Relationship) add_relationship();
    add_common();
    return object_.value();
  }

 private:
  void add(std::string_view key, Value value) {
    object_.add_if_set(arena_.copy(property_key(key)), value);
  }
  std::string own_key() const { return cat("__type.", def_.name); }
  std::string own_key(std::string_view name) const { return cat(own_key(), '.', name); }

  void add_common() {
    add("__type", Value::string("typeSystem"));
    add("__type.category", Value::string(stored_category(def_.category)));
    add("__type.name", served_["name"]);
    add("__type.description", served_["description"]);
    add("__type.version", served_["typeVersion"]);
    add("__type.servicetype", served_["serviceType"]);
    add("__type.options", as_text(served_["options"], arena_));
    add("__guid", served_["guid"]);
    add("__version", served_["version"]);
    add("__createdBy", served_["createdBy"]);
    add("__modifiedBy", served_["updatedBy"]);
    add("__timestamp", served_["createTime"]);
    add("__modificationTimestamp", served_["updateTime"]);
  }

  void add_elements() {
    json::Array values(arena_);
    for (const Value element : served_["elementDefs"].elements()) {
      checkpoint();
      const std::string key = own_key(element["value"].text());
      values.add(element["value"]);
      add(key, element["ordinal"]);
      // The doubled prefix is Atlas's.
      add(cat("__type.", key, ".description"), element["description"]);
    }
    add(own_key(), values.value());
    add(own_key("defaultValue"), served_["defaultValue"]);
  }

  void add_attributes() {
    json::Array names(arena_);
    auto def = def_.attributes.begin();
    for (const Value served : served_["attributeDefs"].elements()) {
      checkpoint();
      names.add(served["name"]);
      add(own_key(served["name"].text()), as_text(stored_attribute(*def++, served), arena_));
    }
    add(own_key(), names.value());
  }

  Value stored_attribute(const types::AttributeDef& def, Value served) const {
    json::Object multiplicity(arena_);
    multiplicity.add("lower", served["valuesMinCount"])
        .add("upper", served["valuesMaxCount"])
        .add("isUnique", Value::boolean(def.cardinality == types::Cardinality::Set));
    json::Object stored(arena_);
    for (const std::string_view key :
         {"name", "isUnique", "isIndexable", "includeInNotification", "defaultValue", "description",
          "searchWeight", "indexType", "displayName"}) {
      stored.add(key, served[key]);
    }
    return stored.add("dataType", served["typeName"])
        .add("isComposite", Value::boolean(def.owned_ref))
        .add("reverseAttributeName", def.inverse_ref ? Value::string(*def.inverse_ref) : Value())
        .add_if_set("options", as_text(served["options"], arena_))
        .add("multiplicity", as_text(multiplicity.value(), arena_))
        .value();
  }

  void add_relationship() {
    add("endDef1", as_text(served_["endDef1"], arena_));
    add("endDef2", as_text(served_["endDef2"], arena_));
    add("relationshipCategory", served_["relationshipCategory"]);
    add("relationshipLabel", served_["relationshipLabel"]);
    add("tagPropagation", served_["propagateTags"]);
  }

  const types::TypeDef& def_;
  Value served_;
  Arena& arena_;
  json::Object object_;
};

std::string edge_label(const types::Type& user, const types::Use& use) {
  if (use.role == types::Role::Supertype) return "__type..supertype";
  if (use.role == types::Role::AllowedEntityType) return "__type..entitytype";
  if (use.role == types::Role::End) return "__type..relationshipType";
  return cat("__type.edge.", user.name(), '.', use.attribute);
}

Value guid_of(const types::Type& type, Arena& arena) {
  return type.def.guid ? json::guid(*type.def.guid, arena) : Value();
}

Value write_edge(std::string_view label, std::string_view direction, const types::Type& far,
                 Arena& arena) {
  return json::Object(arena)
      .add("label", arena.copy(label))
      .add("direction", direction)
      .add("vertex", guid_of(far, arena))
      .add("typeName", far.name())
      .value();
}

Value write_edges(const types::Registry& registry, const types::Type& type, Arena& arena) {
  json::Array edges(arena);
  for (const types::Use& use : uses_of(registry, type)) {
    if (use.has_edge) edges.add(write_edge(edge_label(type, use), "OUT", *use.used, arena));
  }
  for (const types::Type& user : registry.all()) {
    checkpoint();
    for (const types::Use& use : uses_of(registry, user)) {
      if (use.has_edge && use.used == &type) {
        edges.add(write_edge(edge_label(user, use), "IN", user, arena));
      }
    }
  }
  return edges.value();
}

}  // namespace

json::Value write_type_vertex(const types::Registry& registry, const types::Type& type,
                              Arena& arena) {
  return json::Object(arena)
      .add("id", guid_of(type, arena))
      .add("properties", Properties(type, arena).write())
      .add("edges", write_edges(registry, type, arena))
      .value();
}

}  // namespace metagraph::formats
