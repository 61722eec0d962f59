// What the readers of files ask of their names and bytes.
#pragma once

#include <string_view>

namespace metagraph::cli {

/// In either case.
bool has_ending(std::string_view name, std::string_view ending);

/// A zero byte counts as a fault too: UTF-16 is full of them, and the database takes none.
bool is_utf8(std::string_view text);

/// A file that was saved twice may have two.
std::string_view past_byte_order_mark(std::string_view text);

}  // namespace metagraph::cli
