// The configuration of librdkafka's clients. Wrong properties throw Failure with Exit::Usage.
#pragma once

#include <librdkafka/rdkafkacpp.h>

#include <memory>
#include <string>
#include <string_view>

#include "metagraph/cli/failure.h"
#include "metagraph/cli/kafka/bridge.h"

namespace metagraph::cli::kafka {

/// Adds a "name=value". A message names `place`, and never the value, which may be a password.
void add_property(Properties& properties, std::string_view text, std::string_view place);

/// A property to a line. Blank lines, and those that start with # or !, are passed over.
void add_properties_of_file(Properties& properties, const std::string& path);

/// What the operator has `given` overrides `defaults`, and may not name what is `fixed`. The
/// client's log and errors go to ours.
std::unique_ptr<RdKafka::Conf> configuration(const Properties& defaults, const Properties& given,
                                             const Properties& fixed);

/// `Client` is RdKafka::Producer or RdKafka::KafkaConsumer.
template <typename Client>
std::unique_ptr<Client> make_client(const RdKafka::Conf& configuration) {
  std::string error;
  std::unique_ptr<Client> client(Client::create(&configuration, error));
  if (!client) throw Failure(Exit::Usage, error);
  return client;
}

/// Throws Failure, as "cannot `purpose`: …", unless `code` means success.
void check(RdKafka::ErrorCode code, std::string_view purpose);

}  // namespace metagraph::cli::kafka
