// Atlas's import request. Everything here throws Error.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "metagraph/cli/import/splitter.h"

namespace metagraph::cli::importing {

/// It points into the arena from which it was read.
struct ImportRequest {
  json::Value whole;
  json::Value transforms;
  json::Value transformers;
  bool skips_types = false;
  /// Of a ZIP with an order: only the entries after this one, which is counted from 0, are taken.
  std::string_view start_guid;
  std::optional<std::int64_t> start_position;
};

ImportRequest read_request(json::Value request, Arena& arena);

}  // namespace metagraph::cli::importing
