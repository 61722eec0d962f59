// What the launcher and the workers need to live as processes of the server.
#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>

#include "metagraph/pg/guard.h"

namespace metagraph::pg {

using Clock = std::chrono::steady_clock;

/// What to register so that the server starts `function` of this library, once.
BackgroundWorker process_of(const char* name, const char* function);

/// Handles the usual signals, and connects as a superuser. InvalidOid gives only shared catalogs.
void start_process(Oid database);

/// Commits, or else rolls back and throws Failure.
void in_transaction(const std::function<void()>& work);

struct Failure : std::runtime_error {
  Failure(const char* message, bool was_transient)
      : std::runtime_error(message), is_transient(was_transient) {}

  bool is_transient;  ///< It met a lock or was cancelled, so nothing is wrong with the work itself.
};

/// Returns early when the latch is set. It obeys shutdown, barriers and reloads of the settings.
void wait_for_latch(Clock::time_point until);

}  // namespace metagraph::pg
