// Reads and writes jsonb in place. Both functions must run inside guarded().
#pragma once

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/pg/server.h"

namespace metagraph::pg {

/// A view whose strings point into `container`, which may nest `extra_depth` beyond the limit.
json::Value json_of(const JsonbContainer& container, Arena& arena, int extra_depth = 0);

/// Throws Code::LimitExceeded beyond the 256 MB that jsonb can hold.
Datum jsonb_datum(json::Value value, Arena& scratch);

}  // namespace metagraph::pg
