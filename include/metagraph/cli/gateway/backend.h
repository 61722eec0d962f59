// The databases as the routes see them: each call goes to one that has its tenant.
#pragma once

#include "metagraph/cli/gateway/servers.h"
#include "metagraph/cli/gateway/standby_reads.h"

namespace metagraph::cli::gateway {

/// Its functions throw Refusal. A null tenant is the role's own.
class Backend {
 public:
  Backend(const Settings& settings, Metrics& metrics) : servers_(settings, metrics) {}

  /// By the tenant's database, or by home while that is unknown.
  void verify(const Credentials& credentials, const Text& tenant);
  /// Home decides it, since the role may have another setting on each database.
  std::string own_tenant(const Credentials& credentials);
  Answer run(const Credentials& credentials, const std::string& tenant, const Statement& statement);
  Answer run_at_home(const Credentials& credentials, const Statement& statement);
  /// Whether home accepts connections. It is asked at most once a second.
  bool is_ready();

  /// Of all pools together.
  Pool::Counts counts();
  /// To be called often.
  void tend();
  /// Makes every call overdue, and refuses new ones.
  void close();

 private:
  Answer run_at(const Location& location, const Credentials& credentials,
                const Statement& statement);

  Servers servers_;
  StandbyReads standby_reads_;

  std::mutex readiness_mutex_;
  Clock::time_point readiness_known_until_;
  bool was_ready_ = false;
};

}  // namespace metagraph::cli::gateway
