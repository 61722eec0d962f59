// The options of types and attributes that mean something to the catalog.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/types/definition.h"

namespace metagraph::types::option {

// Of attributes.
constexpr std::string_view kSoftReference = "isSoftReference";
constexpr std::string_view kAppendOnPartialUpdate = "isAppendOnPartialUpdate";
constexpr std::string_view kApplicableEntityTypes = "applicableEntityTypes";
constexpr std::string_view kMaxStringLength = "maxStrLength";

// Of entity types.
constexpr std::string_view kAppendRelationships = "appendRelationshipsOnPartialUpdate";
constexpr std::string_view kDisplayTextAttribute = "displayTextAttribute";
constexpr std::string_view kSchemaAttributes = "schemaAttributes";
constexpr std::string_view kDynamicAttributePrefix = "dynAttribute:";

/// Empty if the option is not set.
std::string_view text(const Options& options, std::string_view key);
bool is_true(const Options& options, std::string_view key);
std::optional<std::int64_t> integer(const Options& options, std::string_view key);
/// An option that holds a JSON list of strings: empty if it is not set, nullopt if it is malformed.
std::optional<std::vector<std::string>> names(const Options& options, std::string_view key);

}  // namespace metagraph::types::option
