// Dynamic attributes: the option "dynAttribute:qualifiedName": "{name}@{cluster}".
#pragma once

#include <vector>

#include "metagraph/types/reporter.h"
#include "metagraph/types/type.h"

namespace metagraph::types {

/// The templates in a type's own options, each after those whose results it uses. One that could
/// never be filled in is left out, with a warning.
std::vector<Template> parse_templates(const Type& type, Reporter& report);

}  // namespace metagraph::types
