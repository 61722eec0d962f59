// The worker of one database. It gives each tenant that has work a short turn, and leaves when
// none has any.

#include <map>
#include <vector>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/maintenance.h"
#include "metagraph/pg/process.h"
#include "metagraph/pg/settings.h"
#include "metagraph/pg/tenant_map.h"
#include "metagraph/pg/tenant_schema.h"
#include "metagraph/pg/tracking_backlog.h"
#include "metagraph/pg/worker_board.h"

namespace metagraph::pg {
namespace {

using namespace std::chrono_literals;

constexpr auto kLinger = 5s;  // So that a steady writer does not start a process for each commit.
constexpr auto kLookInterval = 100ms;
constexpr auto kBatchInterval = 20ms;  // The least between two batches, which each cost a commit.
constexpr auto kLull = 500ms;          // Under a steady writer, merging in bulk is cheaper.
constexpr auto kPreparedInterval = 250ms;
constexpr auto kRetryInterval = 1s;
constexpr auto kLongestPause = 2s;

// DROP DATABASE, a rename and a copy all lock the database, and then give other processes five
// seconds to leave it.
void leave_if_database_is_wanted() {
  static Clock::time_point next_look;
  if (Clock::now() < next_look) return;
  next_look = Clock::now() + kLookInterval;
  guarded([] {
    LOCKTAG tag;
    SET_LOCKTAG_OBJECT(tag, InvalidOid, DatabaseRelationId, MyDatabaseId, 0);
    if (LockAcquire(&tag, RowExclusiveLock, true, true) == LOCKACQUIRE_NOT_AVAIL) proc_exit(0);
    LockRelease(&tag, RowExclusiveLock, true);
  });
}

void show(BackendState state, const std::string& task) {
  guarded([&] { pgstat_report_activity(state, task.c_str()); });
}

// What the worker remembers of a tenant between turns.
struct Client {
  std::string name;
  bool has_error = false;
  bool is_whole = false;
  bool has_called = false;
  bool has_new_words = false;
  std::optional<Clock::time_point> due;
  Clock::time_point not_before;
  Clock::time_point next_step;
  Clock::time_point last_batch;
  Clock::duration pause{};
  MoversFence fence;
};

class Worker {
 public:
  void run() {
    for (;;) {
      leave_if_database_is_wanted();
      if (!worker_is_enabled()) return;
      answer(take_calls());
      if (Client* client = next_client()) {
        serve(*client);
        wait_for_latch(Clock::now());
        continue;
      }
      const std::optional<Clock::time_point> due = earliest_due();
      if (!due && Clock::now() >= stay_until_ && leave_post()) return;
      show(STATE_IDLE, "metagraph: waiting for work");
      wait_for_latch(
          std::min(due.value_or(Clock::time_point::max()), Clock::now() + kLookInterval));
    }
  }

 private:
  void answer(const Calls& calls) {
    const auto called = std::span(calls.tenants).first(calls.count);
    const bool sweeps = calls.everyone || Clock::now() >= next_sweep_;
    if (sweeps) next_sweep_ = Clock::now() + worker_interval();
    if (sweeps || !std::ranges::all_of(called, [&](Oid id) { return clients_.contains(id); })) {
      list_clients();
    }
    for (auto& [schema, client] : clients_) {
      const bool has_called = std::ranges::count(called, schema) > 0;
      client.has_called |= has_called;
      if (sweeps || has_called) schedule(client, Clock::now());
    }
  }

  void list_clients() {
    std::vector<Listing> listings;
    try {
      in_transaction([&] { listings = list_tenants(); });
    } catch (const Failure& failure) {
      if (!failure.is_transient) throw;
      // Callers that are not known yet will not call again, so stay for a sweep that finds them.
      next_sweep_ = Clock::now() + kLookInterval;
      stay_until_ = Clock::now() + kLinger;
      return;
    }
    std::map<Oid, Client> clients;
    for (Listing& listing : listings) {
      Client& client = clients[listing.schema] = std::move(clients_[listing.schema]);
      client.name = std::move(listing.name);
      client.has_error = listing.has_error;
    }
    clients_ = std::move(clients);
  }

  static void schedule(Client& client, Clock::time_point time) {
    time = std::max(time, client.not_before);
    client.due = std::min(client.due.value_or(time), time);
  }

  std::optional<Clock::time_point> earliest_due() const {
    std::optional<Clock::time_point> earliest;
    for (const auto& [schema, client] : clients_) {
      if (client.due && (!earliest || client.due < earliest)) earliest = client.due;
    }
    return earliest;
  }

  // Those that have called go first, so that a sweep of many tenants delays no notification, but
  // only every other turn, so that a sweep ends.
  Client* next_client() {
    callers_first_ = !callers_first_;
    const auto rank = [&](const Client& client) {
      return std::pair(callers_first_ && !client.has_called, client.due);
    };
    const Clock::time_point now = Clock::now();
    Client* next = nullptr;
    for (auto& [schema, client] : clients_) {
      if (client.due && client.due <= now && (next == nullptr || rank(client) < rank(*next))) {
        next = &client;
      }
    }
    return next;
  }

  void serve(Client& client) {
    client.due.reset();
    client.has_called = false;
    try {
      if (!client.is_whole) {
        in_transaction([&] { client.is_whole = has_all_indexes(TenantNames(client.name)); });
      }
      if (client.is_whole) take_turn(client);
    } catch (const Failure& failure) {
      client.not_before = Clock::now() + kRetryInterval;
      client.is_whole = false;  // It may be gone, or be being restored.
      if (failure.is_transient) {
        schedule(client, client.not_before);
      } else {
        note_error(client, failure.what());
      }
    }
  }

  void take_turn(Client& client) {
    Numbered numbered;
    bool is_behind = false;
    task(client, "numbering the changes", [&] {
      // COMMIT PREPARED calls nobody. Asking first means that no such commit falls in between.
      if (may_have_prepared_work(client.name)) schedule(client, Clock::now() + kPreparedInterval);
      numbered = number_changes(client.name);
      is_behind = has_backlog(client.name);
    });
    if (numbered.changes > 0) {
      client.last_batch = Clock::now();
      client.not_before = client.last_batch + kBatchInterval;
      stay_until_ = client.last_batch + kLinger;
      client.has_new_words = true;
    }
    if (numbered.needs_trimming) {
      task(client, "dropping old history", [&] { trim_history(client.name); });
      schedule(client, Clock::now());
    }
    if (numbered.needs_resharding) {
      if (Clock::now() >= client.next_step) step(client);
      schedule(client, client.next_step);
    }
    if (is_behind) {
      task(client, "catching up with DDL", [&] { is_behind = !try_to_catch_up(client.name); });
    }
    if (is_behind) schedule(client, Clock::now() + kRetryInterval);
    // An error of a step stands until a step succeeds.
    if (!numbered.needs_resharding || client.pause == 0s) note_error(client, std::nullopt);
    if (client.has_new_words) merge_words_in_lull(client);
  }

  static void merge_words_in_lull(Client& client) {
    if (Clock::now() < client.last_batch + kLull)
      return schedule(client, client.last_batch + kLull);
    client.has_new_words = false;
    try {
      task(client, "tidying the search index", [&] { merge_pending_words(client.name); });
    } catch (const Failure& failure) {
      if (!failure.is_transient) throw;  // A lock is no reason to put off the next batch.
    }
  }

  static void step(Client& client) {
    const Clock::time_point began = Clock::now();
    const Clock::duration pause =
        std::clamp<Clock::duration>(2 * client.pause, kLookInterval, kLongestPause);
    client.pause = pause;
    client.next_step = began + pause;
    Moved moved;
    task(client, "resharding",
         [&] { moved = reshard_step(client.name, kCellsPerStep, client.fence); });
    const Clock::time_point now = Clock::now();
    if (!moved.paused) client.pause = {};
    // A step stalls writers, so if there are any they get as much time as it took.
    const bool has_writers = now - client.last_batch < 1s;
    client.next_step = now + (moved.paused ? pause : has_writers ? now - began : 0s);
  }

  static void task(const Client& client, std::string_view what, const std::function<void()>& work) {
    show(STATE_RUNNING, cat("metagraph: tenant ", in_quotes(client.name), ": ", what));
    in_transaction(work);
  }

  static void note_error(Client& client, const std::optional<std::string>& error) {
    if (!error && !client.has_error) return;
    try {
      in_transaction([&] {
        // The same error again is no news, nor is that of a tenant that has been dropped.
        if (set_last_error(client.name, error) && error) {
          warn(cat("metagraph worker: tenant ", in_quotes(client.name), ": ", *error));
        }
      });
      client.has_error = error.has_value();
    } catch (const Failure&) {
      // The next turn tries again.
    }
  }

  std::map<Oid, Client> clients_;  // By schema.
  bool callers_first_ = false;
  Clock::time_point next_sweep_;
  Clock::time_point stay_until_;
};

void work(Oid database) {
  guarded(attach_board);
  if (!guarded([&] { return take_post(database); })) return;
  start_process(database);
  set_checkpoint_handler([] {
    check_for_interrupts();
    leave_if_database_is_wanted();
  });
  Worker().run();
}

}  // namespace
}  // namespace metagraph::pg

extern "C" [[gnu::visibility("default")]] void metagraph_worker_main(Datum database) {
  metagraph::pg::at_border([&] { metagraph::pg::work(DatumGetObjectId(database)); });
}
