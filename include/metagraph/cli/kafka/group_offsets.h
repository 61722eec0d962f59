// The offsets of the consumer group. Those that a bridge commits may be ahead of a restored
// database, so each carries the partition's origin: the offset that the group had before.
#pragma once

#include <cstdint>

#include "metagraph/cli/kafka/client.h"

namespace metagraph::cli::kafka {

/// RdKafka::Topic::OFFSET_BEGINNING if the group had no offset.
std::int64_t read_origin(RdKafka::KafkaConsumer& client, const RdKafka::TopicPartition& partition,
                         int timeout_ms);

/// Commits the partition's offset, without waiting for the outcome.
void commit_offset(RdKafka::KafkaConsumer& client, const RdKafka::TopicPartition& partition,
                   std::int64_t origin);

}  // namespace metagraph::cli::kafka
