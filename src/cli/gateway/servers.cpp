#include "metagraph/cli/gateway/servers.h"

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/log.h"
#include "metagraph/cli/routing.h"

namespace metagraph::cli::gateway {
namespace {

// Clients can make up the names of tenants. Those are at home, and are forgotten first.
constexpr std::size_t kMostLocations = 10'000;
constexpr std::size_t kLongestTenantName = 63;
constexpr Seconds kPatience{1};

}  // namespace

Servers::Servers(const Settings& settings, Metrics& metrics)
    : settings_(settings),
      metrics_(metrics),
      home_(settings, metrics, settings.database_url, Server::Kind::Home) {}

std::vector<Server*> Servers::all() {
  const std::lock_guard lock(mutex_);
  std::vector<Server*> servers{&home_};
  for (auto& [key, server] : others_) servers.push_back(&server);
  return servers;
}

Server& Servers::server_at(const std::string& address, Server::Kind kind) {
  try {
    const std::string url = url_of_data_source(settings_.database_url, address);
    return others_.try_emplace({address, kind}, settings_, metrics_, url, kind).first->second;
  } catch (const Failure& failure) {
    throw Refusal::internal(
        cat("the address ", in_quotes(address), " cannot be used: ", failure.what()));
  }
}

Servers::Found Servers::known(const std::string& role, const Text& tenant) {
  const std::lock_guard lock(mutex_);
  const auto found = locations_.find(key_of(role, tenant));
  return found == locations_.end() ? nullptr : found->second;
}

Servers::Found Servers::locate(const Credentials& credentials, const Text& tenant) {
  Found found = known(credentials.role, tenant);
  if (found && Clock::now() < found->asked_at + settings_.login_lifetime) return found;
  if (!found || found->owner == &home_) return ask_home(credentials, tenant);
  const Question question = doubt(credentials, tenant);
  question.end.wait_until(question.asked_at + kPatience);
  const Found renewed = known(credentials.role, tenant);
  return renewed ? renewed : found;
}

Servers::Found Servers::ask_home(const Credentials& credentials, const Text& tenant) {
  if (tenant && tenant->find('\0') != std::string::npos) {
    throw Refusal::unreadable("the request has a zero byte; text must be UTF-8");
  }
  auto location = std::make_shared<Location>(Location{{}, &home_, {}, Clock::now()});
  home_.verify(credentials);
  const std::string text = home_.run(credentials, {kLocateTenant, {tenant}}).value.value();
  Arena arena;
  const json::Value answer = json::parse(text, arena);
  location->tenant = answer["tenant"].text();
  if (location->tenant.size() > kLongestTenantName) return location;

  const std::lock_guard lock(mutex_);
  if (const std::string address(answer["address"].text()); !address.empty()) {
    location->owner = &server_at(address, Server::Kind::DataSource);
  }
  for (const json::Value standby : answer["standbys"].elements()) {
    if (!settings_.reads_from_standbys) break;
    try {
      location->standbys.push_back(&server_at(std::string(standby.text()), Server::Kind::Standby));
    } catch (const Refusal&) {
      continue;  // It has been logged, and the others can do without it.
    }
  }
  if (locations_.size() >= kMostLocations) {
    std::erase_if(locations_, [&](const auto& each) { return each.second->owner == &home_; });
  }
  locations_[key_of(credentials.role, tenant)] = locations_[key_of({}, location->tenant)] =
      location;
  return location;
}

Servers::Question Servers::doubt(const Credentials& credentials, const Text& tenant) {
  const std::lock_guard lock(mutex_);
  Question& last = questions_[key_of(credentials.role, tenant)];
  if (last.end.valid() && (Clock::now() < last.asked_at + kPatience ||
                           last.end.wait_for(Seconds()) != std::future_status::ready))
    return last;
  last.asked_at = Clock::now();
  last.end = std::async(std::launch::async, [this, credentials, tenant] {
    try {
      ask_home(credentials, tenant);
    } catch (const Refusal& refusal) {
      log(Severity::Warning, cat("cannot ask where a tenant is: ", refusal.what()));
    }
  });
  return last;
}

}  // namespace metagraph::cli::gateway
