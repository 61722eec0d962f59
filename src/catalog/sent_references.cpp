#include "metagraph/catalog/sent_references.h"

#include "metagraph/base/interrupt.h"

namespace metagraph::catalog {

SentName sent_name(const EntityInput& entity) {
  return {entity.guid, entity.type_name, entity.attributes["qualifiedName"].text()};
}

SentNames::SentNames(const Document& document) {
  for (const auto* entities : {&document.entities, &document.referred}) {
    for (const EntityInput& entity : *entities) {
      if (!entity.guid.empty()) by_guid_.emplace(entity.guid, sent_name(entity));
    }
  }
}

SentName SentNames::of(json::Value reference) const {
  const std::string_view guid = (reference.is_string() ? reference : reference["guid"]).text();
  if (const auto found = by_guid_.find(guid); found != by_guid_.end()) return found->second;
  return {guid, reference["typeName"].text(),
          reference["uniqueAttributes"]["qualifiedName"].text()};
}

json::Value sent_link(const EntityInput& entity, std::string_view attribute) {
  const json::Value related = entity.relationship_attributes[attribute];
  return related.is_null() ? entity.attributes[attribute] : related;
}

std::span<const json::Value> one_or_many(const json::Value& value) {
  return value.is_array() || value.is_null() ? value.elements() : std::span(&value, 1);
}

void edit_references(EntityInput& entity, const types::Registry& types, Arena& arena,
                     const ReferenceEdit& edit) {
  const types::Type* type = types.find(entity.type_name);
  if (type == nullptr) return;
  for (json::Value* object : {&entity.attributes, &entity.relationship_attributes}) {
    json::Object edited(arena, object->members().size());
    for (const auto& [name, value] : object->members()) {
      const types::Attribute* attribute = type->attribute(name);
      if (attribute == nullptr || attribute->links.empty() || value.is_null() ||
          attribute->type->kind == types::Kind::Map) {
        edited.add(name, value);
      } else if (value.is_array()) {
        json::Array kept(arena);
        for (const json::Value reference : value.elements()) {
          checkpoint();
          if (const json::Value each = edit(name, reference); !each.is_null()) kept.add(each);
        }
        edited.add(name, kept.value());
      } else {
        edited.add_if_set(name, edit(name, value));
      }
    }
    *object = edited.value();
  }
}

}  // namespace metagraph::catalog
