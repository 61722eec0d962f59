#include "metagraph/base/utc.h"

#include <array>
#include <cstdio>
#include <ctime>

namespace metagraph {

std::string utc_text(std::int64_t ms) {
  const int rest = static_cast<int>(ms % 1000);
  const std::time_t seconds = ms / 1000 - (rest < 0 ? 1 : 0);
  std::tm time{};
  gmtime_r(&seconds, &time);
  std::array<char, 96> text{};
  std::snprintf(text.data(), text.size(), "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ",
                time.tm_year + 1900, time.tm_mon + 1, time.tm_mday, time.tm_hour, time.tm_min,
                time.tm_sec, (rest + 1000) % 1000);
  return text.data();
}

}  // namespace metagraph
