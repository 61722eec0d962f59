// Reads fields of Atlas's JSON that may be null or absent. One of the wrong shape throws
// Code::InvalidParameters.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "metagraph/base/json.h"

namespace metagraph::formats {

json::Value object_in(json::Value owner, std::string_view field);
json::Value array_in(json::Value owner, std::string_view field);
std::string_view text_in(json::Value owner, std::string_view field);
std::optional<std::int64_t> integer_in(json::Value owner, std::string_view field);
std::optional<bool> boolean_in(json::Value owner, std::string_view field);

[[noreturn]] void reject(std::string_view field, json::Value value, std::string_view expected);

}  // namespace metagraph::formats
