#include "metagraph/types/uses.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/types/options.h"

namespace metagraph::types {
namespace {

// Recurses no deeper than collections may nest.
void collect_named_types(const DataType& type, std::vector<const Type*>& named) {
  if (type.named != nullptr && std::find(named.begin(), named.end(), type.named) == named.end()) {
    named.push_back(type.named);
  }
  if (type.key != nullptr) collect_named_types(*type.key, named);
  if (type.element != nullptr) collect_named_types(*type.element, named);
}

void add_uses_of_attribute(const Registry& registry, const Attribute& attribute,
                           std::vector<Use>& uses) {
  const Category category = attribute.declarer->def.category;
  const bool business = category == Category::BusinessMetadata;
  const bool has_edge = !business && category != Category::Relationship;
  std::vector<const Type*> named;
  collect_named_types(*attribute.type, named);
  for (const Type* used : named) {
    uses.push_back({used, Role::AttributeType, attribute.name(), has_edge});
  }
  if (!business) return;
  const auto names = option::names(attribute.def->options, option::kApplicableEntityTypes);
  if (!names) return;
  for (const std::string& name : *names) {
    uses.push_back({registry.find(name), Role::AppliesTo, attribute.name(), false});
  }
}

}  // namespace

std::vector<Use> uses_of(const Registry& registry, const Type& type) {
  std::vector<Use> uses;
  for (const std::string& name : type.def.super_types) {
    uses.push_back({registry.find(name), Role::Supertype});
  }
  for (const std::string& name : type.def.entity_types) {
    uses.push_back({registry.find(name), Role::AllowedEntityType});
  }
  if (type.def.category == Category::Relationship) {
    const auto& [first, second] = type.def.ends;
    uses.push_back({registry.find(first.type), Role::End});
    if (second.type != first.type) uses.push_back({registry.find(second.type), Role::End});
  }
  for (const AttributeDef& def : type.def.attributes) {
    checkpoint();
    add_uses_of_attribute(registry, *type.attribute(def.name), uses);
  }
  return uses;
}

}  // namespace metagraph::types
