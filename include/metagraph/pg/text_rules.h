// What the server knows about text, and the C++ library does not or cannot do safely.
#pragma once

#include <string_view>

namespace metagraph::pg {

/// See catalog::Session.
bool knows_time_zone(std::string_view name);
bool matches_pattern(std::string_view pattern, std::string_view text);
/// The same for a pattern that is known to be valid, which the server then keeps compiled.
bool matches_cached_pattern(std::string_view pattern, std::string_view text);

}  // namespace metagraph::pg
