#include "metagraph/cli/gateway/router.h"

#include <algorithm>
#include <span>

#include "metagraph/base/text.h"

namespace metagraph::cli::gateway {
namespace {

bool is_capture(const std::string& segment) { return segment.starts_with('{'); }

bool fits(const Router::Entry& entry, std::span<const std::string> path) {
  return std::ranges::equal(entry.segments, path, [](const auto& declared, const auto& given) {
    return declared == given || is_capture(declared);
  });
}

// Returns the path without the prefix /tenant/NAME.
std::span<const std::string> read_tenant(Request& request) {
  const std::span<const std::string> path = request.path;
  const bool has_prefix = path.size() > 2 && path[0] == "tenant";
  if (has_prefix) request.tenant = path[1];
  for (const auto& [name, value] : request.headers) {
    if (name != "x-metagraph-tenant") continue;
    if (request.tenant && request.tenant != value) {
      throw Refusal(Code::BadRequest, cat("the request names two tenants, ",
                                          in_quotes(*request.tenant), " and ", in_quotes(value)));
    }
    request.tenant = value;
  }
  return path.subspan(has_prefix ? 2 : 0);
}

const char* hint_for_unknown(std::span<const std::string> path) {
  if (path.size() > 2 && path[0] == "tenant" && path[1] == "api" && path[2] == "atlas") {
    return "The tenant's name is missing. The Python client apache-atlas drops the last segment of "
           "its base URL, so end that in /tenant/NAME/api.";
  }
  return "GET /openapi.json lists them.";
}

}  // namespace

std::vector<std::string> segments_of(std::string_view path) {
  std::vector<std::string> segments;
  for (std::size_t start = 0, end = 0; start < path.size(); start = end + 1) {
    end = std::min(path.find('/', start), path.size());
    if (end > start) segments.emplace_back(path.substr(start, end - start));
  }
  return segments;
}

Router::Router(std::vector<Route> routes) {
  for (Route& route : routes) {
    Entry& entry = entries_.emplace_back();
    entry.segments = segments_of(route.path);
    const bool is_json_reply = !route.responder && !route.script && !route.sql.empty();
    entry.statement =
        (is_json_reply ? Sql("metagraph.compact_json($)", {route.sql}) : route.sql).statement();
    entry.takes_form =
        std::ranges::count(route.parameters, Parameter::In::Form, &Parameter::in) > 0;
    entry.route = std::move(route);
  }
}

const Router::Entry& Router::find(Request& request) const {
  const std::span<const std::string> path = read_tenant(request);
  const std::string_view method =
      request.method == "HEAD" ? std::string_view("GET") : request.method;
  const Entry* best = nullptr;
  std::string allowed;
  for (const Entry& entry : entries_) {
    if (!fits(entry, path)) continue;
    if (entry.route.method != method) {
      if (allowed.find(entry.route.method) != std::string::npos) continue;
      allowed += cat(allowed.empty() ? "" : ", ", entry.route.method);
    } else if (best == nullptr || std::ranges::lexicographical_compare(
                                      entry.segments, best->segments, {}, is_capture, is_capture)) {
      best = &entry;
    }
  }
  if (best == nullptr && allowed.empty()) {
    throw Refusal(404, Code::BadRequest, "there is no such route", hint_for_unknown(request.path));
  }
  if (best == nullptr) {
    Refusal refusal(Code::MethodNotAllowed,
                    cat("this route takes ", allowed, ", not ", abridged(request.method)));
    refusal.reply.headers.emplace_back("Allow", allowed);
    throw Refusal(refusal.reply);
  }
  request.route = best->route.path;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const std::string& declared = best->segments[i];
    if (is_capture(declared)) {
      request.captures.emplace_back(declared.substr(1, declared.size() - 2), path[i]);
    }
  }
  return *best;
}

}  // namespace metagraph::cli::gateway
