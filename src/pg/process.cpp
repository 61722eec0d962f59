#include "metagraph/pg/process.h"

#include <array>
#include <utility>
#include "metagraph/base/error.h"

namespace metagraph::pg {
namespace {

// The defaults of a database or role are meant for its users.
constexpr std::array<std::pair<const char*, const char*>, 5> kSettings{{
    {"role", "none"},
    {"default_transaction_isolation", "read committed"},
    {"default_transaction_read_only", "off"},
    {"search_path", "pg_catalog, pg_temp"},
    {"lock_timeout", "100"},  // One tenant must not keep the others waiting.
}};

Failure failure_of(const std::exception& error) {
  if (const auto* ours = dynamic_cast<const Error*>(&error)) {
    return {error.what(),
            ours->code() == Code::TenantFrozen || ours->code() == Code::TenantElsewhere};
  }
  const auto* from_server = dynamic_cast<const ServerError*>(&error);
  const int state = from_server != nullptr ? from_server->data()->sqlerrcode : 0;
  return {error.what(), state == ERRCODE_LOCK_NOT_AVAILABLE || state == ERRCODE_QUERY_CANCELED ||
                            state == ERRCODE_T_R_DEADLOCK_DETECTED};
}

}  // namespace

BackgroundWorker process_of(const char* name, const char* function) {
  BackgroundWorker process{};
  process.bgw_flags = BGWORKER_SHMEM_ACCESS | BGWORKER_BACKEND_DATABASE_CONNECTION;
  process.bgw_start_time = BgWorkerStart_RecoveryFinished;
  process.bgw_restart_time = BGW_NEVER_RESTART;
  strlcpy(process.bgw_name, name, BGW_MAXLEN);
  strlcpy(process.bgw_type, name, BGW_MAXLEN);
  strlcpy(process.bgw_library_name, "metagraph", BGW_MAXLEN);
  strlcpy(process.bgw_function_name, function, BGW_MAXLEN);
  return process;
}

void start_process(Oid database) {
  guarded([&] {
    pqsignal(SIGHUP, SignalHandlerForConfigReload);
    pqsignal(SIGTERM, die);
    BackgroundWorkerUnblockSignals();
    BackgroundWorkerInitializeConnectionByOid(database, InvalidOid, 0);
    for (const auto& setting : kSettings) {
      SetConfigOption(setting.first, setting.second, PGC_SUSET, PGC_S_OVERRIDE);
    }
  });
}

void in_transaction(const std::function<void()>& work) {
  try {
    guarded([] {
      SetCurrentStatementStartTimestamp();
      StartTransactionCommand();
      PushActiveSnapshot(GetTransactionSnapshot());
    });
    work();
    guarded([] {
      PopActiveSnapshot();
      CommitTransactionCommand();
    });
  } catch (const std::exception& error) {
    const Failure failure = failure_of(error);  // The abort frees a server error's text.
    guarded(AbortOutOfAnyTransaction);
    throw Failure(failure);
  }
}

void wait_for_latch(Clock::time_point until) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(until - Clock::now());
  guarded([&] {
    pgstat_report_stat(false);  // So that autovacuum learns of the rows that were deleted.
    WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, std::max(left.count(), 0L),
              PG_WAIT_EXTENSION);
    ResetLatch(MyLatch);
    QueryCancelPending = 0;  // There is nothing to cancel.
    CHECK_FOR_INTERRUPTS();
    if (ConfigReloadPending != 0) {
      ConfigReloadPending = 0;
      ProcessConfigFile(PGC_SIGHUP);
    }
  });
}

}  // namespace metagraph::pg
