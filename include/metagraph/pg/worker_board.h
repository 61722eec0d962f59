// The few kilobytes of shared memory through which connections call the workers.
//
// Work itself is always in tables, so a call that is lost only delays it.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "metagraph/pg/server.h"

namespace metagraph::pg {

/// The tenants, by schema, that have called since the worker last looked.
struct Calls {
  std::array<Oid, 30> tenants;
  std::size_t count;
  bool everyone;  ///< There were too many, or it is time to look at all.

  bool empty() const { return count == 0 && !everyone; }
};

// These two call the server unguarded, and may raise.

/// For _PG_init(), when the library is preloaded.
void reserve_board();
/// Without preloading, the board takes some of the server's spare shared memory.
void attach_board();

// The rest cannot fail, and do nothing without the board.

/// Wakes the worker of `database`, or starts one if there is a free slot. InvalidOid stands for
/// every tenant. If it starts one and `started` is given, that is set.
void wake_worker(Oid tenant, Oid database = MyDatabaseId,
                 BackgroundWorkerHandle** started = nullptr);

/// Makes this process the worker of `database` until it exits. False if there is one.
bool take_post(Oid database);
Calls take_calls();
/// Gives up the post, unless there are calls.
bool leave_post();

/// The process id of the current database's worker, or 0.
int worker_pid();

/// For commit_gate.h, once the board is attached. A few tenants share each counter.
std::atomic<std::uint32_t>& gate_breaches(Oid tenant);

}  // namespace metagraph::pg
