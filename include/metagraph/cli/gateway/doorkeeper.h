// Decides whose request this is.
#pragma once

#include "metagraph/cli/gateway/backend.h"
#include "metagraph/cli/gateway/route.h"
#include "metagraph/cli/gateway/sessions.h"

namespace metagraph::cli::gateway {

class Doorkeeper {
 public:
  Doorkeeper(const Settings& settings, Backend& backend)
      : settings_(settings), backend_(backend), sessions_(settings.session_timeout) {}

  /// By Basic credentials, or else by the cookie. Throws Refusal unless the database accepts them
  /// and, for a browser's write, the request has the session's CSRF token.
  std::shared_ptr<const Session> identify(const Request& request);
  /// Adds the session's cookie, unless the request had it.
  void offer_cookie(const Request& request, const Session& session, Reply& reply) const;

  /// Logging in with a form, and out.
  void add_routes(std::vector<Route>& routes);
  void tend() { sessions_.end_expired(); }

 private:
  std::shared_ptr<const Session> verified_session(const Request& request);
  void verify(const Request& request, const Credentials& credentials);
  Reply log_in(const Request& request);
  Reply log_out(const Request& request);
  void set_cookie(Reply& reply, std::string_view value) const;

  const Settings& settings_;
  Backend& backend_;
  Sessions sessions_;
};

}  // namespace metagraph::cli::gateway
