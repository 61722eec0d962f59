// Primitive and enum values, from the JSON forms that Atlas accepts to their stored form and back.
#pragma once

#include <string>

#include "metagraph/base/json.h"
#include "metagraph/types/type.h"

namespace metagraph::types {

/// The most digits that a biginteger or bigdecimal may have.
constexpr std::size_t kMaxDigits = 10000;

/// Appends `value`, which is not null, as a `type`. Returns false if it is not one.
bool put_scalar(std::string& out, const DataType& type, json::Value value);

/// Appends what an optional primitive is when it is given no value: its default value, or else
/// nothing for a string and zero for the others.
void put_default(std::string& out, const Attribute& attribute);

/// What `type` accepts, as a hint. Empty if its name says it all.
std::string accepted_forms(const DataType& type);

/// Any stored value that holds no struct or reference.
json::Value plain_json(Bytes stored, Arena& arena);

}  // namespace metagraph::types
