// Answers a request: finds its route and its role, and makes the route's one SQL call.
#pragma once

#include "metagraph/cli/gateway/doorkeeper.h"
#include "metagraph/cli/gateway/http_server.h"
#include "metagraph/cli/gateway/router.h"

namespace metagraph::cli::gateway {

class Gateway final : public Handler {
 public:
  /// Throws Failure.
  explicit Gateway(const Settings& settings);

  Admission admit(Request& request) override;
  void observe(const Request& request, int status, Clock::duration taken) override;

  Backend& backend() { return backend_; }
  /// To be called often.
  void tend();

 private:
  std::vector<Route> all_routes();
  Reply answer(const Router::Entry& entry, const Request& request, const Session* session);

  const Settings& settings_;
  Metrics metrics_;
  Backend backend_{settings_, metrics_};
  Doorkeeper doorkeeper_{settings_, backend_};
  Router router_{all_routes()};
};

}  // namespace metagraph::cli::gateway
