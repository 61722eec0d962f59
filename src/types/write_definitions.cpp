#include <algorithm>
#include <deque>
#include <map>

#include "definition_lists.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/definition_json.h"
#include "metagraph/types/options.h"

namespace metagraph::types {
namespace {

enum class Defaults { Written, Omitted };

// The inverse of plain_json().
std::string stored_form(json::Value value) {
  checkpoint();
  std::string out;
  if (value.is_object()) {
    std::deque<std::string> members;
    std::vector<graph::MapEntry> entries;
    for (const auto& [key, member] : value.members()) {
      entries.push_back({key, members.emplace_back(stored_form(member))});
    }
    graph::put_map(out, std::move(entries));
  } else if (value.is_array()) {
    graph::put_tag(out, graph::Tag::Array);
    for (const json::Value element : value.elements()) put_sized(out, stored_form(element));
  } else if (value.kind() == json::Kind::Boolean) {
    graph::put_boolean(out, value.is_true());
  } else if (!value.is_null()) {
    graph::put_tag(out, value.is_string() ? graph::Tag::String : graph::Tag::Decimal);
    out += value.text();
  }
  return out;
}

// Builds one object of a definition. Text that is not set is always left out.
class Writer {
 public:
  Writer(Arena& arena, Defaults defaults) : arena_(arena), defaults_(defaults), object_(arena) {}

  json::Value value() const { return object_.value(); }
  Writer sibling() const { return {arena_, defaults_}; }

  Writer& add(std::string_view key, json::Value value, bool is_default = false) {
    if (!is_default || defaults_ == Defaults::Written) object_.add(key, value);
    return *this;
  }
  Writer& text(std::string_view key, std::string_view text) {
    return text.empty() ? *this : add(key, json::copied(text, arena_));
  }
  Writer& optional_text(std::string_view key, const std::optional<std::string>& text) {
    return text ? add(key, json::copied(*text, arena_)) : *this;
  }
  Writer& flag(std::string_view key, bool flag) {
    return add(key, json::Value::boolean(flag), !flag);
  }
  Writer& integer(std::string_view key, std::int64_t number,
                  std::optional<std::int64_t> default_number) {
    return add(key, json::integer(number, arena_), number == default_number);
  }
  template <typename Enum>
  Writer& choice(std::string_view key, Enum chosen) {
    return add(key, json::Value::string(name_of(chosen)), chosen == Enum{});
  }
  Writer& values(std::string_view key, const std::vector<json::Value>& values) {
    json::Array array(arena_);
    for (const json::Value value : values) array.add(value);
    return add(key, array.value(), values.empty());
  }
  template <typename Item, typename Write>
  Writer& list(std::string_view key, const std::vector<Item>& items, Write write) {
    json::Array array(arena_);
    for (const Item& item : items) {
      checkpoint();
      array.add(write(sibling(), item).value());
    }
    return add(key, array.value(), items.empty());
  }
  template <typename Text>
  Writer& texts(std::string_view key, const std::vector<Text>& texts) {
    json::Array array(arena_);
    for (const Text& text : texts) array.add(json::copied(text, arena_));
    return add(key, array.value(), texts.empty());
  }
  Writer& options(const Options& options) {
    json::Object object(arena_);
    for (const auto& [key, text] : options) object.add(arena_.copy(key), arena_.copy(text));
    return options.empty() ? *this : add("options", object.value());
  }

 private:
  Arena& arena_;
  Defaults defaults_;
  json::Object object_;
};

void write_constraints(Writer& out, const AttributeDef& attribute) {
  std::vector<json::Value> constraints;
  if (attribute.owned_ref) constraints.push_back(out.sibling().text("type", "ownedRef").value());
  if (attribute.inverse_ref) {
    const json::Value params = out.sibling().text("attribute", *attribute.inverse_ref).value();
    constraints.push_back(out.sibling().text("type", "inverseRef").add("params", params).value());
  }
  if (!constraints.empty()) out.values("constraints", constraints);
}

Writer write_attribute(Writer out, const AttributeDef& attribute) {
  out.text("name", attribute.name)
      .text("typeName", attribute.type_name)
      .flag("isOptional", attribute.is_optional)
      .choice("cardinality", attribute.cardinality)
      .integer("valuesMinCount", attribute.min_count, -1)
      .integer("valuesMaxCount", attribute.max_count, -1)
      .flag("isUnique", attribute.is_unique)
      .flag("isIndexable", attribute.is_indexable)
      .flag("includeInNotification", attribute.include_in_notification)
      .integer("searchWeight", attribute.search_weight, -1)
      .optional_text("defaultValue", attribute.default_value)
      .optional_text("description", attribute.description)
      .optional_text("displayName", attribute.display_name)
      .optional_text("indexType", attribute.index_type)
      .options(attribute.options);
  write_constraints(out, attribute);
  return out;
}

Writer write_element(Writer out, const EnumElement& element) {
  out.text("value", element.value).optional_text("description", element.description);
  if (element.ordinal) out.integer("ordinal", *element.ordinal, std::nullopt);
  return out;
}

Writer write_end(Writer out, const RelationshipEnd& end) {
  return out.text("type", end.type)
      .text("name", end.name)
      .flag("isContainer", end.is_container)
      .choice("cardinality", end.cardinality)
      .flag("isLegacyAttribute", end.is_legacy)
      .optional_text("description", end.description);
}

void write_common_fields(Writer& out, const TypeDef& def) {
  out.text("category", name_of(def.category))
      .text("guid", def.guid ? def.guid->to_string() : "")
      .text("name", def.name)
      .text("description", def.description)
      .text("typeVersion", def.type_version)
      .text("serviceType", def.service_type)
      .options(def.options)
      .integer("version", def.version, 0)
      .integer("createTime", def.create_time, 0)
      .integer("updateTime", def.update_time, 0)
      .text("createdBy", def.created_by)
      .text("updatedBy", def.updated_by);
}

bool has_supertypes(Category category) {
  return category == Category::Entity || category == Category::Classification;
}

Writer write_own_fields(Writer out, const TypeDef& def) {
  write_common_fields(out, def);
  if (def.category == Category::Enum) {
    return out.list("elementDefs", def.elements, write_element)
        .optional_text("defaultValue", def.default_element);
  }
  out.list("attributeDefs", def.attributes, write_attribute);
  if (has_supertypes(def.category)) out.texts("superTypes", def.super_types);
  if (def.category == Category::Classification) out.texts("entityTypes", def.entity_types);
  if (def.category == Category::Relationship) {
    out.add(kEndKeys[0], write_end(out.sibling(), def.ends[0]).value())
        .add(kEndKeys[1], write_end(out.sibling(), def.ends[1]).value())
        .choice("relationshipCategory", def.relationship_category)
        .choice("propagateTags", def.propagate_tags)
        .optional_text("relationshipLabel", def.relationship_label);
  }
  return out;
}

std::vector<std::string_view> direct_subtypes(const Type& type) {
  std::vector<std::string_view> names;
  for (const Type* descendant : type.descendants) {
    checkpoint();
    const std::vector<std::string>& parents = descendant->def.super_types;
    if (std::find(parents.begin(), parents.end(), type.name()) != parents.end()) {
      names.emplace_back(descendant->name());
    }
  }
  return names;
}

json::Value write_relationship_attribute(Writer out, const Attribute& attribute, const Link& link) {
  AttributeDef def =
      attribute.declared ? *attribute.def : end_attribute(link.relationship->def, link.end);
  if (attribute.always_appends) def.options[std::string(option::kAppendOnPartialUpdate)] = "true";
  return write_attribute(out, def)
      .text("relationshipTypeName", link.relationship->name())
      .flag("isLegacyAttribute", link.legacy)
      .value();
}

void write_relationship_attributes(Writer& out, const Type& type) {
  std::vector<json::Value> written;
  for (const Attribute& attribute : type.attributes) {
    if (!attribute.is_relationship()) continue;
    for (const Link& link : attribute.links) {
      checkpoint();
      written.push_back(write_relationship_attribute(out.sibling(), attribute, link));
    }
  }
  out.values("relationshipAttributeDefs", written);
}

void write_business_attributes(Writer& out, const Type& type) {
  std::map<std::string_view, std::vector<json::Value>> by_declarer;
  for (const Attribute* attribute : type.business_attributes) {
    checkpoint();
    by_declarer[attribute->declarer->name()].push_back(
        write_attribute(out.sibling(), *attribute->def).value());
  }
  Writer lists = out.sibling();
  for (const auto& [name, attributes] : by_declarer) lists.values(name, attributes);
  out.add("businessAttributeDefs", lists.value());
}

}  // namespace

json::Value write_definition(const Type& type, Arena& arena) {
  Writer out = write_own_fields({arena, Defaults::Written}, type.def);
  if (has_supertypes(type.def.category)) out.texts("subTypes", direct_subtypes(type));
  if (type.def.category == Category::Entity) {
    write_relationship_attributes(out, type);
    write_business_attributes(out, type);
  }
  return out.value();
}

json::Value write_definitions(std::span<const Type* const> types, Arena& arena) {
  json::Object document(arena);
  for (const auto& [key, category] : kDefinitionLists) {
    json::Array list(arena);
    for (const Type* type : types) {
      checkpoint();
      if (type->def.category == category) list.add(write_definition(*type, arena));
    }
    document.add(key, list.value());
  }
  return document.value();
}

std::string encode_definition(const TypeDef& def) {
  Arena arena;
  return stored_form(write_own_fields({arena, Defaults::Omitted}, def).value());
}

}  // namespace metagraph::types
