// It connects to no database, so it keeps none from being dropped or copied.

#include "metagraph/pg/launcher.h"

#include <vector>

#include "metagraph/pg/guard.h"
#include "metagraph/pg/process.h"
#include "metagraph/pg/settings.h"
#include "metagraph/pg/worker_board.h"

namespace metagraph::pg {
namespace {

constexpr int kRestartSeconds = 5;
// A worker that is still there after this long has found work, and the next need not wait for it.
constexpr std::chrono::seconds kLongestVisit{1};

std::vector<Oid> open_databases() {
  std::vector<Oid> found;
  in_transaction([&] {
    guarded([&] {
      Relation databases = table_open(DatabaseRelationId, AccessShareLock);
      TableScanDesc scan = table_beginscan_catalog(databases, 0, nullptr);
      while (HeapTuple row = heap_getnext(scan, ForwardScanDirection)) {
        auto* database = reinterpret_cast<Form_pg_database>(GETSTRUCT(row));
        if (database->datallowconn && !database->datistemplate &&
            !database_is_invalid_form(database)) {
          found.push_back(database->oid);
        }
      }
      table_endscan(scan);
      table_close(databases, AccessShareLock);
    });
  });
  return found;
}

// One at a time, so that a cluster of idle databases needs one worker slot.
void visit(Oid database) {
  BackgroundWorkerHandle* worker = nullptr;
  guarded([&] { wake_worker(InvalidOid, database, &worker); });
  if (worker == nullptr) return;
  pid_t pid = 0;
  for (const auto until = Clock::now() + kLongestVisit;
       Clock::now() < until && GetBackgroundWorkerPid(worker, &pid) != BGWH_STOPPED;) {
    wait_for_latch(until);
  }
  pfree(worker);
}

void launch() {
  start_process(InvalidOid);
  for (;;) {
    const auto began = Clock::now();
    if (worker_is_enabled()) std::ranges::for_each(open_databases(), visit);
    while (Clock::now() < began + worker_interval()) wait_for_latch(began + worker_interval());
  }
}

}  // namespace

void register_launcher() {
  BackgroundWorker launcher = process_of("metagraph launcher", "metagraph_launcher_main");
  launcher.bgw_restart_time = kRestartSeconds;
  RegisterBackgroundWorker(&launcher);
}

}  // namespace metagraph::pg

extern "C" [[gnu::visibility("default")]] void metagraph_launcher_main(Datum /*argument*/) {
  metagraph::pg::at_border([] { metagraph::pg::launch(); });
}
