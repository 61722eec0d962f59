#include "metagraph/catalog/restrictions.h"

#include <algorithm>

namespace metagraph::catalog {

Restriction family_of(Key key, const types::Type& type) {
  Restriction family{key, {}, {type.name()}};
  for (const types::Type* subtype : type.descendants) family.values.insert(subtype->name());
  return family;
}

bool admits(std::span<const Restriction> restrictions, Key key, std::optional<Bytes> value) {
  return std::ranges::all_of(restrictions, [&](const Restriction& each) {
    return each.key != key || (value && each.values.contains(*value));
  });
}

}  // namespace metagraph::catalog
