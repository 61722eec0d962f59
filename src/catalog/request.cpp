#include "metagraph/catalog/request.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/links.h"
#include "metagraph/types/value_encoder.h"

namespace metagraph::catalog {
namespace {

using types::Attribute;

// `attributes` with the type's templates filled in, where they have all their inputs.
json::Value with_computed(const types::Type& type, json::Value attributes, Arena& arena) {
  for (const types::Template& computed : type.templates) {
    std::string text;
    bool complete = true;
    for (std::size_t i = 0; i < computed.parts.size() && complete; ++i) {
      const bool is_input = i % 2 == 1;
      const json::Value part =
          is_input ? attributes[computed.parts[i]] : json::Value::string(computed.parts[i]);
      complete = !part.is_null();
      text += part.is_string() ? std::string(part.text()) : json::dump(part);
      if (text.size() > types::kMaxStoredSize) {
        throw about(*computed.attribute, Error(Code::LimitExceeded, "its value is too long"));
      }
    }
    if (!complete) continue;
    attributes =
        with_member(attributes, computed.attribute->name(), json::copied(text, arena), arena);
  }
  return attributes;
}

class RequestMaker {
 public:
  RequestMaker(const Document& document, const types::Registry& types, bool is_import, Arena& arena)
      : document_(document),
        types_(types),
        is_import_(is_import),
        arena_(arena),
        items_(arena.make<std::pmr::vector<Item>>(&arena)) {}

  Request make() {
    // Each input is added once at most, so items never move.
    items_.reserve(document_.entities.size() + document_.referred.size());
    for (const EntityInput& entity : document_.entities) add(entity);
    for (const EntityInput& entity : document_.referred) {
      if (!items_by_guid_.contains(entity.guid)) waiting_.emplace(entity.guid, &entity);
    }
    fill_new_items();
    for (std::size_t i = 0; is_import_ && i < document_.referred.size(); ++i) {
      item_with_guid(document_.referred[i].guid);
      fill_new_items();
    }
    return items_;
  }

 private:
  void add(const EntityInput& entity) {
    std::optional<std::size_t> twin;
    if (!entity.guid.empty()) {
      const auto [first, is_new] = items_by_guid_.emplace(entity.guid, items_.size());
      if (!is_new) twin = first->second;
    }
    items_.push_back({.input = &entity,
                      .links = std::pmr::vector<SentLink>(&arena_),
                      .references = std::pmr::vector<Reference>(&arena_),
                      .twin = twin});
  }

  std::optional<std::size_t> item_with_guid(std::string_view guid) {
    if (auto referred = waiting_.extract(guid)) add(*referred.mapped());
    const auto found = items_by_guid_.find(guid);
    return found == items_by_guid_.end() ? std::nullopt : std::optional(found->second);
  }

  // Adds the referred entities that have the name: those of its type, or else those of subtypes.
  void add_referred(const UniqueName& name) {
    if (!std::exchange(names_listed_, true)) list_referred_names();
    const auto [first, last] = referred_by_key_.equal_range(name.values[0].key);
    std::vector<const EntityInput*> exact;
    std::vector<const EntityInput*> of_subtypes;
    for (auto each = first; each != last; ++each) {
      checkpoint();
      const auto& [entity, own] = each->second;
      const std::span<const UniqueValue> values = own.values;
      const bool matches =
          own.type->is_a(*name.type) &&
          std::ranges::all_of(name.values, [&](const UniqueValue& value) {
            return std::ranges::find(values, value.key, &UniqueValue::key) != values.end();
          });
      if (matches) (own.type == name.type ? exact : of_subtypes).push_back(entity);
    }
    std::vector<const EntityInput*>& found = exact.empty() ? of_subtypes : exact;
    std::ranges::sort(found);  // As the document lists them.
    for (const EntityInput* entity : found) item_with_guid(entity->guid);
  }

  void list_referred_names() {
    for (const EntityInput& entity : document_.referred) {
      checkpoint();
      const types::Type* type = types_.find(entity.type_name);
      if (type == nullptr) continue;
      try {
        const UniqueName name{
            type, unique_values(*type, with_computed(*type, entity.attributes, arena_), arena_)};
        for (const UniqueValue& value : name.values) {
          referred_by_key_.emplace(value.key, std::pair(&entity, name));
        }
      } catch (const Error& error) {
        // No name leads to an entity whose own is not valid.
        if (ends_the_call(error)) throw;
      }
    }
  }

  void fill_new_items() {
    for (; filled_ < items_.size(); ++filled_) {
      checkpoint();
      try {
        fill(items_[filled_]);
      } catch (const Error& error) {
        throw about(*items_[filled_].input, error);
      }
    }
  }

  void fill(Item& item) {
    const EntityInput& input = *item.input;
    const types::Type& type =
        types_.require(input.type_name, types::Category::Entity, Code::UnknownEntityType);
    if (!input.guid.empty() && !types::is_temporary(input.guid)) {
      item.guid = Guid::parse(input.guid);
      if (!item.guid) {
        throw Error(Code::ReferenceNotFound, cat("guid ", in_quotes(input.guid), " is not a UUID"),
                    R"(A new entity has no guid, or a temporary one such as "-1".)");
      }
    }
    item.attributes = with_computed(type, input.attributes, arena_);
    item.name = {&type, unique_values(type, item.attributes, arena_)};
    for (const Attribute& attribute : type.attributes) {
      if (!attribute.type->holds_references) continue;
      try {
        add_attribute(item, attribute);
      } catch (const Error& error) {
        throw about(attribute, error);
      }
    }
  }

  void add_attribute(Item& item, const Attribute& attribute) {
    const json::Value* sent = item.attributes.find(attribute.name());
    if (attribute.links.empty()) {
      if (sent == nullptr) return;
      types::for_each_reference(*attribute.type, *sent,
                                [&](const types::DataType& type, json::Value value) {
                                  add_reference(item, attribute, type, value);
                                });
      return;
    }
    // Clients that echo an entity send a relationship as null under "attributes", and mean nothing.
    if (sent != nullptr && sent->is_null() && attribute.is_relationship() && !item.input->is_flat) {
      sent = nullptr;
    }
    const json::Value* related = item.input->relationship_attributes.find(attribute.name());
    if (related != nullptr && (!related->is_null() || sent == nullptr)) sent = related;

    const bool lacking = sent == nullptr ? !item.input->partial : sent->is_null();
    if (lacking && !attribute.def->is_optional && !is_import_) {
      throw Error(Code::MissingValue, "a reference is mandatory");
    }
    if (sent != nullptr) add_link(item, attribute, *sent);
  }

  void add_link(Item& item, const Attribute& attribute, json::Value sent) {
    const types::Kind kind = attribute.type->kind;
    if (!sent.is_null() && ((kind == types::Kind::Array && !sent.is_array()) ||
                            (kind == types::Kind::Map && !sent.is_object()))) {
      throw Error(Code::InvalidValue,
                  cat(json::excerpt(sent), " is not a valid ", attribute.type->name));
    }
    const std::size_t first = item.references.size();
    if (is_single(attribute)) {
      add_reference(item, attribute, *attribute.type, sent);
    } else {
      const types::DataType& type = *attribute.type->element;
      for (const json::Value element : sent.elements()) {
        add_reference(item, attribute, type, element);
      }
      for (const json::Member& entry : sent.members()) {
        add_reference(item, attribute, type, entry.value, entry.key);
      }
    }
    const std::size_t count = item.references.size() - first;
    if (sent.is_array() && !is_import_) types::check_element_count(*attribute.def, count);
    item.links.push_back({&attribute, first, count});
  }

  void add_reference(Item& item, const Attribute& attribute, const types::DataType& type,
                     json::Value value, std::string_view map_key = {}) {
    if (value.is_null()) return;
    checkpoint();
    Reference reference{&attribute, type.named, value, types::ObjectId::read(value)};
    reference.map_key = map_key;
    if (reference.id.guid.empty()) {
      reference.name = UniqueName::of(reference.id, types_, arena_);
      if (!is_import_ && !waiting_.empty()) add_referred(reference.name);
    } else if (reference.item = item_with_guid(reference.id.guid); !reference.item) {
      reference.guid = Guid::parse(reference.id.guid);
      if (!reference.guid) {
        throw Error(Code::ReferenceNotFound,
                    cat("no entity of the document has the guid ", in_quotes(reference.id.guid)));
      }
    }
    if (reference.item) items_[*reference.item].is_referred_to = true;
    item.references.push_back(reference);
  }

  const Document& document_;
  const types::Registry& types_;
  bool is_import_;
  Arena& arena_;
  std::pmr::vector<Item>& items_;
  std::size_t filled_ = 0;
  std::pmr::unordered_map<std::string_view, std::size_t> items_by_guid_{&arena_};
  std::pmr::unordered_map<std::string_view, const EntityInput*> waiting_{&arena_};
  bool names_listed_ = false;
  std::pmr::unordered_multimap<Bytes, std::pair<const EntityInput*, UniqueName>> referred_by_key_{
      &arena_};
};

}  // namespace

Request make_request(const Document& document, const types::Registry& types, bool is_import,
                     Arena& arena) {
  return RequestMaker(document, types, is_import, arena).make();
}

Error about(const EntityInput& entity, const Error& error) {
  const std::string target = entity.target ? entity.target->to_string() : "";
  std::string place = entity.type_name.empty() ? "entity" : abridged(entity.type_name);
  for (const std::string_view name :
       {entity.target_name, entity.attributes["qualifiedName"].text(), Bytes(target),
        entity.attributes["name"].text(), entity.guid}) {
    if (!name.empty()) return error.within(cat(place, ' ', in_quotes(name)));
  }
  return error.within(place);
}

Error about(const Attribute& attribute, const Error& error) {
  return error.within(cat("attribute ", in_quotes(attribute.name())));
}

}  // namespace metagraph::catalog
