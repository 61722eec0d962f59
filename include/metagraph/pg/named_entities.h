// Finding an active entity by its type and qualified name. It needs the level read.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "metagraph/base/guid.h"

namespace metagraph::pg {

std::optional<Guid> guid_of(const std::string& tenant, std::string_view type_name,
                            std::string_view name);

/// Throws Code::UniqueValueNotFound if there is none.
Guid require_guid(const std::string& tenant, std::string_view type_name, std::string_view name);

}  // namespace metagraph::pg
