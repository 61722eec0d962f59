// The databases that the gateway has met, and which of them has each tenant.
#pragma once

#include <future>
#include <map>
#include <memory>
#include <mutex>

#include "metagraph/cli/gateway/server.h"

namespace metagraph::cli::gateway {

struct Location {
  std::string tenant;
  Server* owner = nullptr;
  std::vector<Server*> standbys;  ///< None unless the gateway reads from them.
  Clock::time_point asked_at;
};

/// The gateway has no login of its own, so it asks home as the role whose request needs the answer.
/// A null tenant is that role's own. Its functions throw Refusal.
class Servers {
 public:
  using Found = std::shared_ptr<const Location>;

  /// Throws Failure.
  Servers(const Settings& settings, Metrics& metrics);

  Server& home() { return home_; }
  /// Home too. None is ever destroyed.
  std::vector<Server*> all();

  /// Null unless it has been asked for.
  Found known(const std::string& role, const Text& tenant);
  /// An old answer is renewed. If it names another server, it stands when home is slow to reply.
  Found locate(const Credentials& credentials, const Text& tenant);
  Found ask_home(const Credentials& credentials, const Text& tenant);
  struct Question {
    Clock::time_point asked_at;
    std::shared_future<void> end;
  };
  /// Asks in the background, unless that is under way or was done a moment ago.
  Question doubt(const Credentials& credentials, const Text& tenant);

 private:
  using Key = std::pair<Text, std::string>;  // A tenant, or else a role.

  static Key key_of(const std::string& role, const Text& tenant) {
    return {tenant, tenant ? "" : role};
  }
  Server& server_at(const std::string& address, Server::Kind kind);

  const Settings& settings_;
  Metrics& metrics_;
  Server home_;
  std::mutex mutex_;
  std::map<std::pair<std::string, Server::Kind>, Server> others_;
  std::map<Key, Found> locations_;
  std::map<Key, Question> questions_;  ///< Last, since they use the rest until they end.
};

}  // namespace metagraph::cli::gateway
