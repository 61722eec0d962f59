// Sends a read to a standby, if that has replayed all that the role has written through this
// gateway.
#pragma once

#include "metagraph/cli/gateway/servers.h"

namespace metagraph::cli::gateway {

class StandbyReads {
 public:
  /// To be called when a write is over, even one that failed, and before its reply.
  void note_write(const std::string& role);

  /// Nothing if the owner must answer: because no standby is far enough, or the call failed there.
  std::optional<Answer> run(const Location& location, const Credentials& credentials,
                            const Statement& statement);

 private:
  /// The end of an owner's log, as it was after some number of the role's writes.
  struct Mark {
    std::uint64_t writes = 0;
    Text position;
    Clock::time_point expires_at;
  };
  struct Role {
    std::uint64_t writes = 0;
    std::map<const Server*, Mark> marks;
  };

  Text position_needed(Server& owner, const Credentials& credentials);

  std::mutex mutex_;
  std::map<std::string, Role> roles_;
  std::atomic<std::size_t> turn_ = 0;
};

}  // namespace metagraph::cli::gateway
