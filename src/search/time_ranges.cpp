#include "metagraph/search/time_ranges.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "metagraph/base/text.h"

namespace metagraph::search {
namespace {

using namespace std::chrono;

// From `first` units after the present one to before `end` of them.
struct Range {
  std::string_view name;
  int months_per_unit;  // 0 stands for a day.
  int first;
  int end;
};

constexpr auto kRanges = std::to_array<Range>({{"TODAY", 0, 0, 1},
                                               {"YESTERDAY", 0, -1, 0},
                                               {"LAST_7_DAYS", 0, -6, 1},
                                               {"LAST_30_DAYS", 0, -29, 1},
                                               {"THIS_MONTH", 1, 0, 1},
                                               {"LAST_MONTH", 1, -1, 0},
                                               {"LAST_3_MONTHS", 1, -3, 0},
                                               {"LAST_6_MONTHS", 1, -6, 0},
                                               {"LAST_12_MONTHS", 1, -12, 0},
                                               {"THIS_QUARTER", 3, 0, 1},
                                               {"LAST_QUARTER", 3, -1, 0},
                                               {"THIS_YEAR", 12, 0, 1},
                                               {"LAST_YEAR", 12, -1, 0}});

std::int64_t start_of(int unit, int months_per_unit, sys_days today) {
  sys_days start = today + days(unit);
  if (months_per_unit > 0) {
    const year_month_day date(today);
    const int present = static_cast<int>(static_cast<unsigned>(date.month()) - 1) / months_per_unit;
    start = date.year() / January / 1 + months((present + unit) * months_per_unit);
  }
  return milliseconds(start.time_since_epoch()).count();
}

}  // namespace

std::optional<TimeRange> named_range(std::string_view name, std::int64_t now) {
  const auto* range = std::ranges::find_if(
      kRanges, [&](const Range& each) { return equal_ignoring_case(each.name, name); });
  if (range == kRanges.end()) return std::nullopt;
  const sys_days today = floor<days>(sys_time<milliseconds>(milliseconds(now)));
  return TimeRange{start_of(range->first, range->months_per_unit, today),
                   start_of(range->end, range->months_per_unit, today) - 1};
}

std::string range_names() {
  std::string names;
  for (const Range& range : kRanges) names += cat(names.empty() ? "" : ", ", range.name);
  return names;
}

}  // namespace metagraph::search
