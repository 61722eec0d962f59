// Times as text.
#pragma once

#include <cstdint>
#include <string>

namespace metagraph {

/// Milliseconds since 1970 as "2024-03-01T12:00:00.000Z".
std::string utc_text(std::int64_t ms);

}  // namespace metagraph
