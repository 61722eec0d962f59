#include "metagraph/cli/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "metagraph/base/text.h"
#include "metagraph/cli/escapes.h"

namespace metagraph::cli {
namespace {

spdlog::level::level_enum level_of(Severity severity) {
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                               spdlog::level::err};
  return kLevels[static_cast<std::size_t>(severity)];
}

}  // namespace

void start_log(const std::string& level) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("gateway"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);
  spdlog::set_level(spdlog::level::from_str(level));
}

bool is_logged(Severity severity) { return spdlog::should_log(level_of(severity)); }

void log(Severity severity, std::string_view text) {
  spdlog::log(level_of(severity), percent_encoded(trimmed(text), ""));
}

}  // namespace metagraph::cli
