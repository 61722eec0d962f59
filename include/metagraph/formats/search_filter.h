// Reads the filters of Atlas's searches.
#pragma once

#include "metagraph/base/json.h"
#include "metagraph/search/basic.h"

namespace metagraph::formats {

/// A test {attributeName, operator, attributeValue}, a group {condition, criterion}, or an object
/// of attributes and the values that they must equal. Empty if it tests nothing. The result points
/// into `filter`, and throws if that is malformed.
search::Filter read_filter(json::Value filter, catalog::Session& session);

/// The same filter less the tests that lack the value which their operator needs.
json::Value without_blank_tests(json::Value filter, Arena& arena);

/// The attributes that it tests, less the system ones.
std::vector<std::string_view> filtered_attributes(json::Value filter);

/// The same filter with each operator in its first spelling, as Atlas echoes it.
json::Value write_filter(json::Value filter, Arena& arena);

}  // namespace metagraph::formats
