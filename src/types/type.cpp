#include "metagraph/types/type.h"

#include <algorithm>

namespace metagraph::types {

bool Type::is_a(const Type& other) const {
  return this == &other || std::find(ancestors.begin(), ancestors.end(), &other) != ancestors.end();
}

std::vector<const Type*> Type::family() const {
  std::vector<const Type*> all = descendants;
  all.insert(std::ranges::lower_bound(all, this), this);
  return all;
}

const Attribute* Type::attribute(std::string_view name) const {
  const auto found = attributes_by_name.find(name);
  return found == attributes_by_name.end() ? nullptr : found->second;
}

}  // namespace metagraph::types
