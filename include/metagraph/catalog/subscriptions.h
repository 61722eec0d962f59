// Named readers of the feed, whose positions the tenant keeps.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "metagraph/catalog/feed.h"

namespace metagraph::catalog {

constexpr std::size_t kLongestSubscriptionName = 200;

struct Subscription {
  std::string name;
  std::string owner;
  graph::Position position = 0;  ///< All events up to here are acknowledged.
  /// Entity types, which include their subtypes, and names of actions. None means all.
  std::vector<std::string> types;
  std::vector<std::string> actions;
};

/// Throws unless the caller may use the subscription.
using OwnerCheck = std::function<void(const Subscription&)>;

/// Starts it after `after`, or else after the last position, and returns that. If its owner has
/// made the same one before, it stays where it is. Otherwise a taken name is an error.
graph::Position subscribe(Session& session, Subscription subscription,
                          std::optional<graph::Position> after);

/// In order of their names.
std::vector<Subscription> list_subscriptions(Session& session);

// These throw Code::SubscriptionNotFound. Those that write wait for others that do, until the end
// of their transactions.

void unsubscribe(Session& session, std::string_view name, const OwnerCheck& check);

/// Visits the next `limit` events that pass its filters.
void peek(Session& session, std::string_view name, const OwnerCheck& check, std::int64_t limit,
          const EntryVisitor& visit);

/// The same, and acknowledges them with those that it passed over.
void consume(Session& session, std::string_view name, const OwnerCheck& check, std::int64_t limit,
             const EntryVisitor& visit);

/// Moves it forward to `position`, if it is not there yet. Returns where it is.
graph::Position acknowledge(Session& session, std::string_view name, const OwnerCheck& check,
                            graph::Position position);

}  // namespace metagraph::catalog
