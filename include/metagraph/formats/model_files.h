// Atlas's model files and the patch files that go with them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/base/json.h"
#include "metagraph/types/changes.h"
#include "metagraph/types/registry.h"

namespace metagraph::formats {

enum class Outcome : std::uint8_t { Created, Updated, Unchanged, Applied, Skipped, Failed };

/// In capitals, as Atlas writes a patch's state.
std::string_view name_of(Outcome outcome);

/// What became of one definition or one patch.
struct ModelStep {
  std::string type_name;
  std::string patch_id;  ///< Empty for a definition.
  Outcome outcome = Outcome::Unchanged;
  std::string message;  ///< Why it was skipped or failed.
};

/// By id, the patches that are never tried again: those that were applied or skipped.
using SettledPatches = std::map<std::string, Outcome, std::less<>>;

struct ModelResult {
  std::shared_ptr<const types::Registry> registry;
  std::vector<ModelStep> steps;
};

/// Applies one file. Of a model file, new names are created and known ones updated if the file's
/// typeVersion is greater; any error throws. Of a patch file ({"patches": [...]}), each patch is
/// tried in turn unless `settled` has its id, and one that fails is reported and passed over.
ModelResult apply_model_file(std::shared_ptr<const types::Registry> current, json::Value file,
                             const types::Author& author, SettledPatches& settled);

}  // namespace metagraph::formats
