#include "metagraph/catalog/export_types.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "metagraph/base/interrupt.h"

namespace metagraph::catalog {
namespace {

using types::Type;

// Ownership may be a cycle.
constexpr int kDeepestOwnership = 8;

std::set<const Type*> owned_by(const std::set<const Type*>& owners) {
  std::set<const Type*> owned;
  for (const Type* owner : owners) {
    checkpoint();
    for (const types::Attribute& attribute : owner->attributes) {
      for (const types::Link& link : attribute.links) {
        if (!link.owned || link.target == nullptr) continue;
        for (const Type* each : link.target->family()) owned.insert(each);
      }
    }
  }
  return owned;
}

template <typename Add>
void visit_named(const types::Registry& types, const Type& type, Add add) {
  for (const Type* ancestor : type.ancestors) add(ancestor);
  for (const std::string& name : type.def.entity_types) add(types.find(name));
  for (const types::RelationshipEnd& end : type.def.ends) add(types.find(end.type));
  for (const types::Attribute& attribute : type.attributes) {
    for (const types::DataType* each = attribute.type; each != nullptr; each = each->element) {
      add(each->named);
      if (each->key != nullptr) add(each->key->named);
    }
    for (const types::Link& link : attribute.links) add(link.relationship);
  }
  if (type.def.category != types::Category::BusinessMetadata) return;
  for (const Type& other : types.all()) {
    if (std::ranges::count(other.business_attributes, &type, &types::Attribute::declarer) > 0) {
      add(&other);
    }
  }
}

}  // namespace

std::vector<graph::Symbol> export_order(const types::Registry& types) {
  std::set<const Type*> level;
  for (const Type& type : types.all()) {
    if (type.def.category == types::Category::Entity) level.insert(&type);
  }
  std::vector<const Type*> ordered(level.begin(), level.end());
  std::map<const Type*, int> depths;
  for (int depth = 0; depth < kDeepestOwnership; ++depth, level = owned_by(level)) {
    for (const Type* type : level) depths[type] = depth;
  }
  std::ranges::stable_sort(ordered, {}, [&](const Type* type) {
    return std::tuple(!type->internal, type->is_process, depths[type]);
  });
  std::vector<graph::Symbol> symbols;
  for (const Type* type : ordered) symbols.push_back(type->symbol);
  return symbols;
}

std::vector<const Type*> closure_of(const types::Registry& types,
                                    const std::set<graph::Symbol>& used) {
  std::set<const Type*> closed;
  std::vector<const Type*> open;
  const auto add = [&](const Type* type) {
    if (type != nullptr && closed.insert(type).second) open.push_back(type);
  };
  for (const graph::Symbol symbol : used) add(&types.at(symbol));
  while (!open.empty()) {
    checkpoint();
    const Type* type = open.back();
    open.pop_back();
    visit_named(types, *type, add);
  }
  return {closed.begin(), closed.end()};
}

}  // namespace metagraph::catalog
