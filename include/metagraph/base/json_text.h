// JSON to and from text.
#pragma once

#include <string>
#include <string_view>

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"

namespace metagraph::json {

/// Copies all that it needs into `arena`. Throws Code::BadRequest, naming the position, if
/// `text` is not JSON.
Value parse(std::string_view text, Arena& arena);

/// Compact text with the keys of each object sorted, so equal documents give equal text.
std::string dump(Value value);

/// Faster, for a document in which no object has a key twice.
std::string dump_in_order(Value value);

/// The start of dump(value), to show an offending value in a message.
std::string excerpt(Value value);

}  // namespace metagraph::json
