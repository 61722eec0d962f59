#include "metagraph/search/condition.h"

#include <algorithm>

#include "metagraph/catalog/glossary.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/graph/values.h"

namespace metagraph::search {
namespace {

using types::Type;

// A registry keeps its types in one array, so this is the order of their addresses.
std::vector<const Type*> types_of(const types::Registry& types, types::Category category) {
  std::vector<const Type*> found;
  for (const Type& type : types.all()) {
    if (type.def.category == category && !type.internal) found.push_back(&type);
  }
  return found;
}

}  // namespace

std::vector<const Type*> public_entity_types(const types::Registry& types) {
  return types_of(types, types::Category::Entity);
}

std::vector<const Type*> tag_types(const types::Registry& types) {
  return types_of(types, types::Category::Classification);
}

const Type* target_of(const types::Attribute& attribute) {
  const Type* first = attribute.links.empty() ? nullptr : attribute.links.front().target;
  if (first == nullptr) return nullptr;
  const auto covers_all = [&](const Type* type) {
    return std::ranges::all_of(attribute.links, [&](const types::Link& link) {
      return link.target != nullptr && link.target->is_a(*type);
    });
  };
  if (covers_all(first)) return first;
  const auto ancestor = std::ranges::find_if(first->ancestors, covers_all);
  return ancestor == first->ancestors.end() ? nullptr : *ancestor;
}

std::vector<graph::VertexId> terms_called(catalog::Session& session, std::string_view name) {
  const Type* term = catalog::find_type(session.types(), catalog::GlossaryKind::Term);
  if (term == nullptr) return {};
  std::string value;
  graph::put_string(value, name);
  return catalog::entities_with(session, term->family(),
                                name.find('@') == name.npos ? "name" : "qualifiedName", value);
}

Condition is_active(const types::Registry& types) {
  return Comparison::of(require_field(types, nullptr, "__state"), Operator::Equal,
                        std::to_array<std::string_view>({"ACTIVE"}));
}

}  // namespace metagraph::search
