// The type models that are compiled into the extension, one for each file in models/.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/types/definition.h"

namespace metagraph::formats {

struct BundledModel {
  std::string_view name;
  /// {"description": ..., "requires": [model names], "entityDefs": ..., ...}
  std::string_view text;
};

/// In order of their names.
std::span<const BundledModel> bundled_models();

/// The definitions of the named models and of all that those require. An unknown name throws
/// Code::BadRequest, with the known ones as a hint.
types::TypeDefs bundled_definitions(std::span<const std::string> names);

}  // namespace metagraph::formats
