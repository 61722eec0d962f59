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

/// That JSON, without defaults, as a stored value: a new connection reads every definition, and
/// parsing text would be a third of its first call.
std::string encode_definition(const TypeDef& def);
/// Gives an equal definition. Throws Code::DamagedData if `stored` is not one.
TypeDef decode_definition(Bytes stored);

}  // namespace metagraph::types
