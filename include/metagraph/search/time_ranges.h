// The ranges of time that a filter can name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace metagraph::search {

/// In milliseconds since 1970, both ends included.
struct TimeRange {
  std::int64_t first = 0;
  std::int64_t last = 0;
  bool operator==(const TimeRange&) const = default;
};

/// Such as "TODAY" or "LAST_QUARTER", by the calendar in UTC. None for an unknown name.
std::optional<TimeRange> named_range(std::string_view name, std::int64_t now);

/// All the names, for a hint.
std::string range_names();

}  // namespace metagraph::search
