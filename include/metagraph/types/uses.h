// The other types that a definition names.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "metagraph/types/registry.h"

namespace metagraph::types {

enum class Role : std::uint8_t { Supertype, AllowedEntityType, End, AttributeType, AppliesTo };

struct Use {
  const Type* used = nullptr;
  Role role = Role::Supertype;
  std::string_view attribute;  ///< Empty if the use is not an attribute's.
  /// Whether Atlas's graph has an edge for it between the vertices of the two types.
  bool has_edge = true;
};

std::vector<Use> uses_of(const Registry& registry, const Type& type);

}  // namespace metagraph::types
