// What /metrics tells Prometheus. It names no role, tenant or entity, as anyone may read it.
#pragma once

#include <memory>
#include <string>

#include "metagraph/cli/gateway/pool.h"

namespace metagraph::cli::gateway {

class Metrics {
 public:
  Metrics();
  Metrics(const Metrics&) = delete;
  Metrics& operator=(const Metrics&) = delete;
  ~Metrics();

  void count_request(const Request& request, int status, Clock::duration taken);
  /// `cause` is "conflict" or "connection".
  void count_retry(const char* cause);
  std::string text(const Pool::Counts& connections);

 private:
  struct Families;

  std::unique_ptr<Families> families_;
};

}  // namespace metagraph::cli::gateway
