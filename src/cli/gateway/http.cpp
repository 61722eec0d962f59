#include "metagraph/cli/gateway/http.h"

#include <algorithm>

#include "metagraph/base/text.h"
#include "metagraph/cli/escapes.h"
#include "metagraph/cli/gateway/secrets.h"
#include "metagraph/cli/log.h"
#include "metagraph/cli/random_token.h"

namespace metagraph::cli::gateway {
namespace {

std::string error_members(Code code, std::string_view message, std::string_view hint) {
  return cat(R"("errorCode": ")", describe(code).atlas_code, R"(", "errorMessage": )",
             json_string(message),
             hint.empty() ? "" : cat(R"(, "errorHint": )", json_string(hint)));
}

}  // namespace

Text value_in(const Pairs& pairs, std::string_view name) {
  const auto found = std::ranges::find(pairs, name, &Pairs::value_type::first);
  return found == pairs.end() ? Text() : found->second;
}

const FormField* Request::field(std::string_view name) const {
  const auto found = std::ranges::find(form, name, &FormField::name);
  return found == form.end() ? nullptr : &*found;
}

Reply Reply::json(std::string body, int status) {
  return {status, "application/json; charset=UTF-8", std::move(body), {}};
}

void Reply::add_warning(std::string_view warning) {
  headers.emplace_back("X-Metagraph-Warning", percent_encoded(utf8_prefix(warning, 200)));
}

Reply Reply::text(std::string body) {
  return {200, "text/plain; charset=UTF-8", std::move(body), {}};
}

Reply Reply::file(std::string_view name, std::string content) {
  const std::string encoded = percent_encoded(name, R"(% "'()*,/:;<=>?@[\]{})");
  return {
      200,
      "application/octet-stream",
      std::move(content),
      {{"Content-Disposition", cat("attachment; filename=\"", encoded, '"',
                                   encoded == name ? "" : cat("; filename*=UTF-8''", encoded))}}};
}

Refusal::Refusal(Code code, std::string_view message, std::string_view hint)
    : Refusal(describe(code).http_status, code, message, hint) {}

Refusal::Refusal(int status, Code code, std::string_view message, std::string_view hint)
    : reply(Reply::json(cat('{', error_members(code, message, hint), '}'), status)) {
  if (status == 503) reply.headers.emplace_back("Retry-After", "1");
}

Refusal Refusal::unreadable(std::string_view message) {
  return Refusal(Reply::json(cat(R"({"error": )", json_string(message), ", ",
                                 error_members(Code::BadRequest, message, {}), '}'),
                             400));
}

Refusal Refusal::unavailable(std::string_view message, std::string_view hint) {
  return {503, Code::ConcurrentChange, message, hint};
}

Refusal Refusal::internal(std::string_view cause) {
  const std::string id = random_token(8);
  log(Severity::Error, cat("error ", id, ": ", cause));
  return {Code::DamagedData, cat("the request failed; the gateway's log has the cause under ", id)};
}

}  // namespace metagraph::cli::gateway
