#include "metagraph/cli/gateway/sessions.h"

namespace metagraph::cli::gateway {

std::shared_ptr<const Session> Sessions::find(std::string_view cookie) {
  const std::string key = digest_of(cookie);
  const std::lock_guard lock(mutex_);
  return use(key);
}

std::shared_ptr<const Session> Sessions::begin(const Credentials& credentials) {
  const std::lock_guard lock(mutex_);
  return add(credentials);
}

std::shared_ptr<const Session> Sessions::shared_by(const Credentials& credentials) {
  const std::lock_guard lock(mutex_);
  std::string& key = shared_keys_[credentials.digest];
  std::shared_ptr<const Session> session = use(key);
  if (!session) {
    session = add(credentials);
    key = digest_of(session->cookie);
  }
  return session;
}

void Sessions::end(std::string_view cookie) {
  const std::lock_guard lock(mutex_);
  by_key_.erase(digest_of(cookie));
}

void Sessions::end_expired() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point oldest = Clock::now() - timeout_;
  std::erase_if(by_key_, [&](const auto& each) { return each.second.used_at < oldest; });
  std::erase_if(shared_keys_, [&](const auto& each) { return !by_key_.contains(each.second); });
}

std::shared_ptr<const Session> Sessions::use(const std::string& key) {
  const auto found = by_key_.find(key);
  if (found == by_key_.end() || found->second.used_at + timeout_ < Clock::now()) return nullptr;
  found->second.used_at = Clock::now();
  return found->second.session;
}

std::shared_ptr<const Session> Sessions::add(const Credentials& credentials) {
  std::size_t count = 0;
  auto stalest = by_key_.end();
  for (auto each = by_key_.begin(); each != by_key_.end(); ++each) {
    if (each->second.session->credentials.role != credentials.role) continue;
    if (count++ == 0 || each->second.used_at < stalest->second.used_at) stalest = each;
  }
  if (count >= kMostOfOneRole) by_key_.erase(stalest);

  auto session = std::make_shared<const Session>(Session{credentials});
  by_key_[digest_of(session->cookie)] = {session, Clock::now()};
  return session;
}

}  // namespace metagraph::cli::gateway
