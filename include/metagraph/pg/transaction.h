// What a connection knows of its transaction, and ways to undo part of one.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "metagraph/kcv/store.h"
#include "metagraph/pg/guard.h"

namespace metagraph::pg {

/// Forgotten when the transaction ends, but not when a savepoint is rolled back. A tenant is named
/// by its schema.
struct TransactionNotes {
  bool has_written = false;
  bool has_numbered = false;
  bool has_kept_ddl = false;  ///< In a backlog.
  std::set<std::pair<Oid, kcv::ChangeId>> changes;
  /// The worker hears of these after the commit.
  std::set<Oid> tenants_with_work;
  /// The fences of those whose commit gate it must pass.
  std::set<Oid> distributed_tenants;
  std::set<std::string> put_off_for_citus;
};

TransactionNotes& this_transaction();

/// Calls the server unguarded, so it is for _PG_init() alone.
void watch_transactions();

/// Refuses `action`, such as "a change to a view", in a read-only transaction. The server's own
/// refusal would name a statement that the caller never wrote.
void require_writable(const char* action);

/// Undoes `steps`, and releases their locks, unless they return true. Returns what they returned.
bool in_subtransaction(const std::function<bool()>& steps);

/// Whether a user, a timeout or an operator has ended the statement.
bool is_cancel(const std::exception& error);

/// Like in_subtransaction(), except that if they fail it returns the message. A cancel is still
/// thrown.
std::optional<std::string> failure_of(const std::function<void()>& steps);

using Milliseconds = std::chrono::milliseconds;

/// Only inside as_role(), within_lock_timeout() or a subtransaction that is rolled back, whose end
/// puts the old value back.
void set_for_now(const char* setting, const char* value);

/// Like in_subtransaction(), except that it gives up, returning none, if they wait that long for
/// any one lock.
std::optional<bool> within_lock_timeout(Milliseconds timeout, const std::function<bool()>& steps);

/// For use inside within_lock_timeout(), whose clock starts anew with each transaction that it
/// waits for. Once `total` has passed, and while this lives, any further wait gives up at once.
class LockDeadline {
 public:
  explicit LockDeadline(Milliseconds total);
  ~LockDeadline();
  LockDeadline(const LockDeadline&) = delete;
  LockDeadline& operator=(const LockDeadline&) = delete;
  LockDeadline(LockDeadline&&) = delete;
  LockDeadline& operator=(LockDeadline&&) = delete;

 private:
  TimeoutId timer_;
  int lock_timeout_ = LockTimeout;
};

/// Until the transaction ends.
void lock_table(Oid table, LOCKMODE mode);

}  // namespace metagraph::pg
