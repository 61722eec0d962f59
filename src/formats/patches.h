// One patch of a patch file.
#pragma once

#include <memory>

#include "metagraph/formats/model_files.h"

namespace metagraph::formats {

/// The patch's id. One that has none is known by what it does.
std::string patch_id(json::Value patch);

/// Replaces `registry` if the outcome is Outcome::Applied.
ModelStep apply_patch(std::shared_ptr<const types::Registry>& registry, json::Value patch,
                      const types::Author& author);

}  // namespace metagraph::formats
