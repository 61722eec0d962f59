// Picks types by the parameters of Atlas's routes.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/types/registry.h"

namespace metagraph::formats {

/// Those that pass all of {type, name, notname, supertype, notsupertype, servicetype,
/// notservicetype, excludeInternalTypesAndReferences}, in order of their names.
std::vector<const types::Type*> filter_types(const types::Registry& types, json::Value filter);

/// The type with that name or else that guid, which must be of `category` if there is one.
const types::Type& pick_type(const types::Registry& types, std::optional<std::string_view> name,
                             std::optional<Guid> guid, std::optional<std::string_view> category);

/// [{guid, name, serviceType, category}]
json::Value write_type_headers(std::span<const types::Type* const> types, Arena& arena);

}  // namespace metagraph::formats
