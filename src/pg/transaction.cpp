#include "metagraph/pg/transaction.h"

#include "metagraph/pg/commit_gate.h"
#include "metagraph/pg/worker_board.h"

namespace metagraph::pg {
namespace {

void on_transaction_event(XactEvent event, void* /*argument*/) {
  // Citus was loaded first, so it hears of this later, and has yet to commit on any node.
  if (event == XACT_EVENT_PRE_COMMIT) {
    at_border(
        [] { std::ranges::for_each(this_transaction().distributed_tenants, commit_gate::pass); });
  }
  const bool committed = event == XACT_EVENT_COMMIT || event == XACT_EVENT_PREPARE;
  if (!committed && event != XACT_EVENT_ABORT) return;
  TransactionNotes& notes = this_transaction();
  // By now other connections see the commit, and nothing may fail.
  if (committed) {
    for (const Oid tenant : notes.tenants_with_work) wake_worker(tenant);
  }
  notes = {};
}

// A process forgets its timers when it starts, so _PG_init() cannot register this one.
TimeoutId deadline_timer() {
  static const TimeoutId timer =
      guarded([] { return RegisterTimeout(USER_TIMEOUT, [] { LockTimeout = 1; }); });
  return timer;
}

}  // namespace

TransactionNotes& this_transaction() {
  static auto* const notes = new TransactionNotes;
  return *notes;
}

void watch_transactions() {
  at_border([] { this_transaction(); });  // So that the callback never allocates.
  RegisterXactCallback(on_transaction_event, nullptr);
}

void require_writable(const char* action) {
  guarded([&] { PreventCommandIfReadOnly(action); });
}

bool in_subtransaction(const std::function<bool()>& steps) {
  MemoryContext memory = CurrentMemoryContext;
  ResourceOwner owner = CurrentResourceOwner;
  const auto then = [&](void (*change)()) {
    guarded(change);
    MemoryContextSwitchTo(memory);
  };
  const auto end = [&](void (*change)()) {
    then(change);
    CurrentResourceOwner = owner;
  };
  then([] { BeginInternalSubTransaction(nullptr); });
  bool kept = false;
  try {
    kept = steps();
  } catch (...) {
    end(RollbackAndReleaseCurrentSubTransaction);
    throw;
  }
  end(kept ? ReleaseCurrentSubTransaction : RollbackAndReleaseCurrentSubTransaction);
  return kept;
}

bool is_cancel(const std::exception& error) {
  const auto* from_server = dynamic_cast<const ServerError*>(&error);
  return from_server != nullptr &&
         ERRCODE_TO_CATEGORY(from_server->data()->sqlerrcode) == ERRCODE_OPERATOR_INTERVENTION;
}

std::optional<std::string> failure_of(const std::function<void()>& steps) {
  try {
    in_subtransaction([&] {
      steps();
      return true;
    });
    return std::nullopt;
  } catch (const std::exception& error) {
    if (is_cancel(error)) throw;
    return error.what();
  }
}

void set_for_now(const char* setting, const char* value) {
  guarded([&] {
    set_config_option(setting, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
  });
}

std::optional<bool> within_lock_timeout(Milliseconds timeout, const std::function<bool()>& steps) {
  try {
    return in_subtransaction([&] {
      const int nesting = guarded(NewGUCNestLevel);
      set_for_now("lock_timeout", std::to_string(timeout.count()).c_str());
      const bool kept = steps();
      guarded([&] {
        CHECK_FOR_INTERRUPTS();  // The timer may have fired just as a lock was granted.
        AtEOXact_GUC(true, nesting);
      });
      return kept;
    });
  } catch (const ServerError& error) {
    if (error.data()->sqlerrcode != ERRCODE_LOCK_NOT_AVAILABLE) throw;
    return std::nullopt;
  }
}

LockDeadline::LockDeadline(Milliseconds total) : timer_(deadline_timer()) {
  guarded([&] { enable_timeout_after(timer_, static_cast<int>(total.count())); });
}

LockDeadline::~LockDeadline() {
  disable_timeout(timer_, false);
  LockTimeout = lock_timeout_;
}

void lock_table(Oid table, LOCKMODE mode) {
  commit_gate::open();
  guarded([&] { LockRelationOid(table, mode); });
}

}  // namespace metagraph::pg
