// The life of the gateway: it starts, keeps house, and drains.
#include <malloc.h>

#include "metagraph/base/text.h"
#include "metagraph/cli/failure.h"
#include "metagraph/cli/gateway/gateway.h"
#include "metagraph/cli/log.h"
#include "metagraph/cli/stop_signals.h"

namespace metagraph::cli::gateway {
namespace {

// The C library would keep what the largest request needed.
void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

// A second signal ends the wait.
void await_requests(Gateway& gateway, const HttpServer& server, const StopSignals& signals,
                    Seconds most) {
  const Clock::time_point deadline = Clock::now() + most;
  while (server.open_requests() > 0 && Clock::now() < deadline) {
    gateway.tend();
    if (signals.comes_within_tick()) return;
  }
}

}  // namespace

void serve(const Settings& settings) {
  const bool is_local = is_loopback(settings.listen);
  if (settings.allows_no_password && !is_local) {
    throw Failure(Exit::Usage, cat("--allow-no-password lets anyone be any role, so it needs a "
                                   "loopback address, not ",
                                   settings.listen));
  }
  const StopSignals signals;
  start_log(settings.log_level);
  Gateway gateway(settings);
  HttpServer server(settings, gateway);
  log(Severity::Info, cat("listening on ", server.url()));
  if (!is_local && !settings.uses_tls()) {
    log(Severity::Warning,
        "without --tls-cert or a proxy in front, passwords cross the network in the clear");
  }
  if (!gateway.backend().is_ready())
    log(Severity::Warning, "the database accepts no connection yet");

  constexpr unsigned kTicksBetweenReleases = 50;
  for (unsigned tick = 1; !signals.comes_within_tick(); ++tick) {
    gateway.tend();
    if (tick % kTicksBetweenReleases == 0) release_free_memory();
  }

  server.begin_draining();
  log(Severity::Info, cat("stopping; open requests: ", server.open_requests()));
  await_requests(gateway, server, signals, settings.drain_timeout);
  gateway.backend().close();
  await_requests(gateway, server, signals, Seconds(4));
}

}  // namespace metagraph::cli::gateway
