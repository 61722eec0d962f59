// The life of the bridge: a thread for each half, begun again after every failure.
#include "metagraph/cli/kafka/bridge.h"

#include <algorithm>
#include <cstdlib>
#include <future>
#include <thread>

#include "metagraph/base/text.h"
#include "metagraph/cli/kafka/client.h"
#include "metagraph/cli/log.h"
#include "metagraph/cli/stop_signals.h"

namespace metagraph::cli::kafka {
namespace {

using Clock = std::chrono::steady_clock;
using Half = void (*)(const Settings&, Database&, const Stop&);

constexpr std::chrono::milliseconds kShortestPause{100};
constexpr std::chrono::milliseconds kLongestPause{5000};
constexpr std::chrono::seconds kLongestDrain{10};

void keep_running(const char* name, Half half, const Settings& settings, const Stop& stop) {
  for (auto pause = kShortestPause; !stop; pause = std::min(2 * pause, kLongestPause)) {
    const Clock::time_point started = Clock::now();
    try {
      Database database(settings.database_url, settings.tenant, Database::Reach::Owner);
      // Also before consuming, or the first hooks' changes could precede the subscription.
      if (settings.publishes) subscribe_publisher(settings, database);
      half(settings, database, stop);
    } catch (const std::exception& error) {
      const auto* failure = dynamic_cast<const Failure*>(&error);
      if (failure != nullptr && failure->exit() == Exit::Usage) throw;
      log(Severity::Error, cat(name, " failed, and will try again: ", error.what()));
    }
    if (Clock::now() - started > kLongestPause) pause = kShortestPause;
    for (const auto end = Clock::now() + pause; !stop && Clock::now() < end;) {
      std::this_thread::sleep_for(kShortestPause);
    }
  }
}

bool has_ended(const std::future<void>& half) {
  return half.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

void run_bridge(const Settings& settings) {
  const StopSignals signals;
  start_log(settings.log_level);
  configuration({}, settings.properties, {});  // A misspelt name need not wait for the database.
  Stop stop = false;
  std::vector<std::future<void>> halves;
  const auto start = [&](const char* name, Half half) {
    halves.push_back(std::async(std::launch::async, keep_running, name, half, std::cref(settings),
                                std::cref(stop)));
  };
  if (settings.consumes) start("consuming", consume_hooks);
  if (settings.publishes) start("publishing", publish_entities);

  bool is_signalled = false;
  while (!is_signalled && std::ranges::none_of(halves, has_ended)) {
    is_signalled = signals.comes_within_tick();
  }
  stop = true;
  log(Severity::Info, "stopping");
  const Clock::time_point deadline = Clock::now() + kLongestDrain;
  while (!std::ranges::all_of(halves, has_ended)) {
    if (!signals.comes_within_tick() && Clock::now() < deadline) continue;
    log(Severity::Warning, "not waiting for the work under way, which the next start repeats");
    std::_Exit(static_cast<int>(is_signalled ? Exit::Success : Exit::Usage));
  }
  for (std::future<void>& half : halves) half.get();
}

}  // namespace metagraph::cli::kafka
