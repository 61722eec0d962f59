// The bridge between a tenant and Kafka: what the operator sets, and its two halves.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "metagraph/cli/database.h"
#include "metagraph/cli/kafka/receiver.h"

namespace metagraph::cli::kafka {

/// Those of librdkafka, by name.
using Properties = std::map<std::string, std::string>;

struct Settings {
  std::string database_url;
  Text tenant;
  Properties properties;
  std::string log_level = "info";

  bool consumes = true;
  std::vector<std::string> hook_topics{"ATLAS_HOOK"};
  Text group;
  std::size_t batch_size = kLargestBatch;
  std::size_t largest_message = kDefaultLargestMessage;
  std::chrono::seconds piece_timeout = kDefaultPieceTimeout;

  bool publishes = true;
  std::string entities_topic = "ATLAS_ENTITIES";
  Text after;  ///< Where in the feed a new subscription starts, if not at its end.
};

/// For work that cannot be made smaller, and would otherwise be tried for ever.
constexpr const char* kNoTimeout = "SET LOCAL statement_timeout = 0";

using Stop = std::atomic<bool>;

/// Runs until SIGTERM or SIGINT. Throws Failure only if the settings cannot work.
void run_bridge(const Settings& settings);

// Each half runs until `stop`, or throws. All that it needs to begin again is in the tenant.

void consume_hooks(const Settings& settings, Database& database, const Stop& stop);
/// It needs the subscription below.
void publish_entities(const Settings& settings, Database& database, const Stop& stop);

/// Makes the subscription that holds the publisher's position, unless it is there.
void subscribe_publisher(const Settings& settings, Database& database);

}  // namespace metagraph::cli::kafka
