#include "metagraph/cli/gateway/backend.h"

#include "metagraph/base/on_exit.h"

namespace metagraph::cli::gateway {
namespace {

bool is_outage(const Refusal& refusal) { return refusal.reply.status == 503; }

}  // namespace

void Backend::verify(const Credentials& credentials, const Text& tenant) {
  const Servers::Found location = servers_.known(credentials.role, tenant);
  if (!location || location->owner == &servers_.home()) return servers_.home().verify(credentials);
  try {
    location->owner->verify(credentials);
  } catch (const Refusal& refusal) {
    // The tenant may have left a server that was then shut down.
    if (is_outage(refusal)) servers_.doubt(credentials, tenant);
    throw;
  }
}

std::string Backend::own_tenant(const Credentials& credentials) {
  return servers_.locate(credentials, std::nullopt)->tenant;
}

Answer Backend::run(const Credentials& credentials, const std::string& tenant,
                    const Statement& statement) {
  const Servers::Found location = servers_.locate(credentials, tenant);
  try {
    return run_at(*location, credentials, statement);
  } catch (const LacksTenant&) {
    const Servers::Found latest = servers_.ask_home(credentials, tenant);
    if (latest->owner == location->owner) throw;
    return run_at(*latest, credentials, statement);
  } catch (const Refusal& refusal) {
    if (is_outage(refusal) && location->owner != &servers_.home())
      servers_.doubt(credentials, tenant);
    throw;
  }
}

Answer Backend::run_at_home(const Credentials& credentials, const Statement& statement) {
  servers_.home().verify(credentials);
  return servers_.home().run(credentials, statement);
}

Answer Backend::run_at(const Location& location, const Credentials& credentials,
                       const Statement& statement) {
  location.owner->verify(credentials);
  if (!statement.writes) {
    std::optional<Answer> answer = standby_reads_.run(location, credentials, statement);
    return answer ? std::move(*answer) : location.owner->run(credentials, statement);
  }
  const OnExit note([&] { standby_reads_.note_write(credentials.role); });
  return location.owner->run(credentials, statement);
}

bool Backend::is_ready() {
  const std::lock_guard lock(readiness_mutex_);
  if (readiness_known_until_ <= Clock::now()) {
    was_ready_ = servers_.home().address().accepts_connections();
    readiness_known_until_ = Clock::now() + Seconds(1);
  }
  return was_ready_;
}

Pool::Counts Backend::counts() {
  Pool::Counts sum;
  for (Server* server : servers_.all()) {
    const Pool::Counts own = server->pool().counts();
    sum = {sum.busy + own.busy, sum.idle + own.idle, sum.waiting + own.waiting};
  }
  return sum;
}

void Backend::tend() {
  for (Server* server : servers_.all()) server->tend();
}

void Backend::close() {
  for (Server* server : servers_.all()) server->pool().close();
}

}  // namespace metagraph::cli::gateway
