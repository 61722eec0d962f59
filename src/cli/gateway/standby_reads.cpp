#include "metagraph/cli/gateway/standby_reads.h"

#include "metagraph/base/text.h"
#include "metagraph/cli/log.h"

namespace metagraph::cli::gateway {
namespace {

// How far a read may be behind the writes of others.
constexpr Seconds kMarkLifetime{5};

constexpr const char* kEndOfLog = "SELECT pg_current_wal_insert_lsn()";
// A statement of its own, since the read's snapshot must be taken afterwards.
constexpr const char* kHasReplayed =
    "SELECT pg_is_in_recovery() AND pg_last_wal_replay_lsn() >= $1::pg_lsn";

}  // namespace

void StandbyReads::note_write(const std::string& role) {
  const std::lock_guard lock(mutex_);
  ++roles_[role].writes;
}

Text StandbyReads::position_needed(Server& owner, const Credentials& credentials) {
  std::unique_lock lock(mutex_);
  Role& role = roles_[credentials.role];
  Mark& mark = role.marks[&owner];
  if (mark.writes == role.writes && Clock::now() < mark.expires_at) return mark.position;
  Mark fresh{role.writes, {}, Clock::now() + kMarkLifetime};
  lock.unlock();
  fresh.position = owner.run(credentials, {kEndOfLog, {}}).value;
  lock.lock();
  mark = fresh;
  return fresh.position;
}

std::optional<Answer> StandbyReads::run(const Location& location, const Credentials& credentials,
                                        const Statement& statement) {
  const std::size_t first = turn_++;
  for (std::size_t i = 0; i < location.standbys.size(); ++i) {
    Server& standby = *location.standbys[(first + i) % location.standbys.size()];
    bool has_begun = false;
    try {
      standby.verify(credentials);
      if (standby.run(credentials, {kHasReplayed, {position_needed(*location.owner, credentials)}})
              .value != "t")
        continue;
      has_begun = true;
      return standby.run(credentials, statement);
    } catch (const Refusal& refusal) {
      log(Severity::Debug, cat("a standby did not answer: ", refusal.what()));
      if (has_begun) break;
    }
  }
  return std::nullopt;
}

}  // namespace metagraph::cli::gateway
