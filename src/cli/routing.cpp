#include "metagraph/cli/routing.h"

#include <libpq-fe.h>

#include <memory>

#include "metagraph/base/text.h"
#include "metagraph/cli/failure.h"

namespace metagraph::cli {
namespace {

// Frees `list`.
ConnectionOptions taken_from(PQconninfoOption* list) {
  ConnectionOptions options;
  for (const PQconninfoOption* each = list; each != nullptr && each->keyword != nullptr; ++each) {
    if (each->val != nullptr) options[each->keyword] = each->val;
  }
  PQconninfoFree(list);
  return options;
}

}  // namespace

ConnectionOptions options_in(const std::string& url) {
  char* text = nullptr;
  PQconninfoOption* list = PQconninfoParse(url.c_str(), &text);
  const std::unique_ptr<char, decltype(&PQfreemem)> fault(text, PQfreemem);
  if (list == nullptr)
    throw Failure(Exit::Usage, fault ? std::string(trimmed(text)) : "out of memory");
  return taken_from(list);
}

ConnectionOptions default_options() {
  ConnectionOptions options = taken_from(PQconndefaults());
  std::erase_if(options, [](const auto& each) { return each.second.empty(); });
  return options;
}

std::string connection_string(const ConnectionOptions& options) {
  std::string text;
  for (const auto& [keyword, value] : options) {
    text += cat(keyword, "='");
    for (const char c : value) text += c == '\'' || c == '\\' ? cat('\\', c) : cat(c);
    text += "' ";
  }
  return text;
}

void add_timeouts(ConnectionOptions& options) {
  const ConnectionOptions defaults = default_options();
  for (const auto& [keyword, value] : ConnectionOptions{
           {"connect_timeout", "5"}, {"keepalives_idle", "30"}, {"tcp_user_timeout", "30000"}}) {
    if (!defaults.contains(keyword)) options.emplace(keyword, value);
  }
}

std::string url_of_data_source(const std::string& home_url, const std::string& address) {
  ConnectionOptions options = options_in(address);
  ConnectionOptions inherited = options_in(home_url);
  for (const char* place : {"host", "hostaddr", "port"}) {
    inherited.erase(place);
    // Left out, it would come from the variables, which describe home.
    if (!options.contains("service")) options.emplace(place, "");
  }
  inherited.erase("target_session_attrs");
  // A service has its own options, which these would override.
  if (!options.contains("service")) options.merge(inherited);
  options.emplace("connect_timeout", "2");
  return connection_string(options);
}

}  // namespace metagraph::cli
