// Type definitions in Atlas's JSON, which is also the form in which they are stored.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/types/definition.h"
#include "metagraph/types/problem.h"
#include "metagraph/types/type.h"

namespace metagraph::types {

/// Reads {enumDefs, structDefs, ...}, or a single definition that states its category. Unknown
/// fields are ignored. A field of the wrong shape is appended to `problems` and read as absent.
TypeDefs read_definitions(json::Value document, Problems& problems);

/// A definition as Atlas serves it, with the derived fields. It points into `type`.
json::Value write_definition(const Type& type, Arena& arena);

/// {enumDefs, structDefs, ...} with all six lists.
json::Value write_definitions(std::span<const Type* const> types, Arena& arena);

/// Compact text, without defaults, that decode_definition() turns back into an equal definition.
std::string encode_definition(const TypeDef& def);
/// Throws Code::DamagedData if `text` is not a definition.
TypeDef decode_definition(std::string_view text);

}  // namespace metagraph::types
