#include "metagraph/cli/gateway/gateway.h"

#include "metagraph/base/text.h"
#include "metagraph/cli/gateway/openapi.h"
#include "metagraph/cli/log.h"

namespace metagraph::cli::gateway {
namespace {

constexpr std::size_t kMaxBodyWithoutLogin = 16U << 10U;

void add_open_route(Area& area, const char* path, const char* summary, const char* content_type,
                    std::function<Reply()> respond) {
  area.add("GET", path, summary)
      .without_login()
      .answering(content_type,
                 [respond = std::move(respond)](const Request&, const Text&) { return respond(); });
}

}  // namespace

Gateway::Gateway(const Settings& settings) : settings_(settings) {}

std::vector<Route> Gateway::all_routes() {
  std::vector<Route> routes = catalog_routes();
  Area admin(routes, "Admin", "/api/atlas/admin");
  add_open_route(admin, "/status", "ACTIVE, or PASSIVE while the database is down",
                 "application/json", [this] {
                   return Reply::json(backend_.is_ready() ? R"({"Status": "ACTIVE"})"
                                                          : R"({"Status": "PASSIVE"})");
                 });
  add_open_route(admin, "/liveness", "Whether the gateway runs", "text/plain",
                 [] { return Reply::text("live\n"); });
  add_open_route(admin, "/readiness", "Whether the database accepts connections", "text/plain",
                 [this] {
                   if (!backend_.is_ready())
                     throw Refusal::unavailable("the database accepts no connection");
                   return Reply::text("ready\n");
                 });

  doorkeeper_.add_routes(routes);
  Area own(routes, "Gateway", "");
  add_open_route(own, "/metrics", "Figures for Prometheus", "text/plain", [this] {
    return Reply{200, "text/plain; version=0.0.4", metrics_.text(backend_.counts()), {}};
  });
  add_open_route(own, "/openapi.json", "The routes", "application/json",
                 [this] { return Reply::json(openapi_document(router_)); });
  return routes;
}

Handler::Admission Gateway::admit(Request& request) {
  const Router::Entry& entry = router_.find(request);
  if (!request.tenant) request.tenant = settings_.tenant;
  std::shared_ptr<const Session> session;
  if (entry.route.needs_login) {
    session = doorkeeper_.identify(request);
    if (!request.tenant && !entry.route.sql.empty())
      request.tenant = backend_.own_tenant(session->credentials);
    request.role = session->credentials.role;
    request.csrf_token = session->csrf_token;
  }
  return {session ? settings_.max_body : kMaxBodyWithoutLogin, entry.takes_form,
          entry.route.takes_gzip, [this, &entry, session](const Request& whole) {
            return answer(entry, whole, session.get());
          }};
}

Reply Gateway::answer(const Router::Entry& entry, const Request& request, const Session* session) {
  const Route& route = entry.route;
  Reply reply;
  Answer result;
  if (!route.sql.empty()) {
    const TransactionWork script = [&](Transaction& open) { reply = route.script(request, open); };
    const Statement statement{entry.statement, route.sql.arguments(request), route.writes,
                              route.script ? script : nullptr};
    result = route.is_at_home
                 ? backend_.run_at_home(session->credentials, statement)
                 : backend_.run(session->credentials, request.tenant.value(), statement);
  }
  if (route.responder) {
    reply = route.responder(request, std::move(result.value));
  } else if (result.value && !route.script) {
    reply = Reply::json(std::move(*result.value));
  }
  for (const std::string& warning : result.warnings) reply.add_warning(warning);
  if (session != nullptr) doorkeeper_.offer_cookie(request, *session, reply);
  return reply;
}

void Gateway::observe(const Request& request, int status, Clock::duration taken) {
  metrics_.count_request(request, status, taken);
  const Severity severity = status >= 500 || status == 401 ? Severity::Warning : Severity::Debug;
  if (!is_logged(severity)) return;
  std::string path;
  for (const std::string& segment : request.path) path += cat('/', segment);
  log(severity, cat(request.peer, ' ', in_quotes(request.role), ' ', abridged(request.method), ' ',
                    utf8_prefix(path, 300), ' ', status, ' ',
                    std::chrono::round<std::chrono::milliseconds>(taken).count(), " ms"));
}

void Gateway::tend() {
  backend_.tend();
  doorkeeper_.tend();
}

}  // namespace metagraph::cli::gateway
