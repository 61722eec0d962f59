// What attributes hold. All attributes with the same type name share one DataType.
#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/limits.h"
#include "metagraph/types/names.h"
#include "resolver.h"

namespace metagraph::types {
namespace {

std::optional<Kind> kind_of_values(Category category) {
  switch (category) {
    case Category::Enum:
      return Kind::Enum;
    case Category::Struct:
      return Kind::Struct;
    case Category::Entity:
      return Kind::Reference;
    default:
      return std::nullopt;
  }
}

}  // namespace

const DataType* Resolver::data_type(Place place, std::string_view name) {
  if (name.empty()) return &unresolved_;
  const auto nesting = static_cast<std::size_t>(std::count(name.begin(), name.end(), '<'));
  if (nesting > kMaxCollectionNesting) {
    report_.error(place, Code::LimitExceeded,
                  cat("nests more than ", kMaxCollectionNesting, " arrays and maps"));
    return &unresolved_;
  }
  const DataType* type = parse_data_type(place, name);
  return type != nullptr ? type : &unresolved_;
}

// `name` must stay valid while resolving, since it becomes a key.
const DataType* Resolver::parse_data_type(Place place, std::string_view name) {
  if (const auto known = data_types_by_name_.find(name); known != data_types_by_name_.end()) {
    return known->second;
  }
  DataType type;
  if (!fill_data_type(place, name, type)) return nullptr;
  spend(1);
  type.name = name;
  return data_types_by_name_[name] = &registry_.data_types_.emplace_back(std::move(type));
}

bool Resolver::fill_data_type(Place place, std::string_view name, DataType& type) {
  if (const auto kind = built_in_kind(name)) {
    type.kind = *kind;
    return true;
  }
  if (const auto collection = parse_collection(name)) {
    type.kind = collection->kind;
    if (type.kind == Kind::Map) type.key = parse_data_type(place, collection->key);
    type.element = parse_data_type(place, collection->element);
    return type.element != nullptr && (type.kind == Kind::Array || type.key != nullptr);
  }
  type.named = registry_.find(name);
  if (type.named == nullptr) {
    report_unknown(place, "uses the type", name, std::nullopt);
    return false;
  }
  const auto kind = kind_of_values(type.named->def.category);
  if (!kind) {
    report_.error(place, Code::InvalidAttributeType, cat("cannot hold ", subject(type.named->def)),
                  "An attribute holds a built-in type, an enum, a struct or an entity.");
    return false;
  }
  type.kind = *kind;
  return true;
}

// Spreads outwards from the references, because structs may contain each other.
void Resolver::mark_holders_of_references() {
  std::unordered_map<const DataType*, std::vector<DataType*>> holders;
  std::vector<DataType*> pending;
  for (DataType& type : registry_.data_types_) {
    checkpoint();
    if (type.kind == Kind::Reference) pending.push_back(&type);
    if (type.key != nullptr) holders[type.key].push_back(&type);
    if (type.element != nullptr) holders[type.element].push_back(&type);
    if (type.kind != Kind::Struct) continue;
    for (const Attribute& field : type.named->attributes) holders[field.type].push_back(&type);
  }
  while (!pending.empty()) {
    checkpoint();
    DataType& type = *pending.back();
    pending.pop_back();
    if (std::exchange(type.holds_references, true)) continue;
    if (const auto found = holders.find(&type); found != holders.end()) {
      pending.insert(pending.end(), found->second.begin(), found->second.end());
    }
  }
}

}  // namespace metagraph::types
