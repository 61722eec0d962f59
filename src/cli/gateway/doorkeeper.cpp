#include "metagraph/cli/gateway/doorkeeper.h"

#include "metagraph/base/text.h"
#include "metagraph/cli/gateway/http_server.h"

namespace metagraph::cli::gateway {
namespace {

constexpr std::string_view kCookie = "ATLASSESSIONID";

std::string header(const Request& request, std::string_view name) {
  return value_in(request.headers, name).value_or("");
}

std::string cookie_in(const Request& request) {
  return value_in(request.cookies, kCookie).value_or("");
}

// A page can make a browser send its cookie, but it cannot read the token.
void check_csrf_token(const Request& request, const Session& session) {
  const std::string agent = header(request, "user-agent");
  const bool is_browser = agent.starts_with("Mozilla") || agent.starts_with("Opera") ||
                          !header(request, "origin").empty();
  if (!is_browser || request.method == "GET" || request.method == "HEAD") return;
  if (digest_of(header(request, "x-xsrf-header")) == digest_of(session.csrf_token)) return;
  throw Refusal(Reply::json(
      R"({"msgDesc": "a browser must send the _csrfToken of admin/session as X-XSRF-HEADER"})",
      400));
}

}  // namespace

std::shared_ptr<const Session> Doorkeeper::identify(const Request& request) {
  std::shared_ptr<const Session> session = verified_session(request);
  check_csrf_token(request, *session);
  return session;
}

std::shared_ptr<const Session> Doorkeeper::verified_session(const Request& request) {
  std::shared_ptr<const Session> session = sessions_.find(cookie_in(request));
  if (request.basic_credentials) {
    const Credentials given(request.basic_credentials->first, request.basic_credentials->second);
    verify(request, given);
    return session && session->credentials.digest == given.digest ? session
                                                                  : sessions_.shared_by(given);
  }
  if (!session) {
    throw Refusal(
        header(request, "x-requested-with") == "XMLHttpRequest" ? 419 : 401, Code::AccessDenied,
        "the request has no credentials, or its session has ended",
        "Send a PostgreSQL role and its password, by HTTP Basic or as the API key ROLE:PASSWORD.");
  }
  try {
    verify(request, session->credentials);
  } catch (const Refusal& refusal) {
    if (refusal.reply.status == 401) sessions_.end(session->cookie);
    throw;
  }
  return session;
}

void Doorkeeper::verify(const Request& request, const Credentials& credentials) {
  // Any web page could otherwise point a name of its own at this machine, and be any role.
  if (settings_.allows_no_password && !is_loopback(header(request, "host"))) {
    throw Refusal(Code::AccessDenied, "without passwords, the gateway answers only as localhost");
  }
  backend_.verify(credentials, request.tenant);
}

void Doorkeeper::offer_cookie(const Request& request, const Session& session, Reply& reply) const {
  if (cookie_in(request) != session.cookie) set_cookie(reply, session.cookie);
}

void Doorkeeper::set_cookie(Reply& reply, std::string_view value) const {
  reply.headers.emplace_back(
      "Set-Cookie",
      cat(kCookie, '=', value, "; Path=/; HttpOnly; SameSite=Lax",
          settings_.uses_tls() ? "; Secure" : "", value.empty() ? "; Max-Age=0" : ""));
}

Reply Doorkeeper::log_in(const Request& request) {
  const FormField* role = request.field("j_username");
  const FormField* password = request.field("j_password");
  if (role == nullptr || password == nullptr) {
    throw Refusal::unreadable("the form needs the fields j_username and j_password");
  }
  if (header(request, "sec-fetch-site") == "cross-site") {
    throw Refusal(Code::AccessDenied, "a page of another site may not log a browser in");
  }
  const Credentials credentials(role->content, password->content);
  verify(request, credentials);
  sessions_.end(cookie_in(request));
  Reply reply = Reply::json(R"({"msgDesc": "Success"})");
  set_cookie(reply, sessions_.begin(credentials)->cookie);
  return reply;
}

Reply Doorkeeper::log_out(const Request& request) {
  sessions_.end(cookie_in(request));
  Reply reply;
  set_cookie(reply, "");
  return reply;
}

void Doorkeeper::add_routes(std::vector<Route>& routes) {
  Area area(routes, "Gateway", "");
  Route& form = area.add("POST", "/j_spring_security_check", "Begin a session")
                    .without_login()
                    .answering("application/json", [this](const Request& request, const Text&) {
                      return log_in(request);
                    });
  for (const char* field : {"j_username", "j_password"}) {
    form.parameters.push_back({Parameter::In::Form, field, R"({"type": "string"})"});
  }
  area.add("GET", "/logout.html", "End the session")
      .without_login()
      .answering("", [this](const Request& request, const Text&) { return log_out(request); });
}

}  // namespace metagraph::cli::gateway
