// The library's C++ interface has no way to an offset's metadata.
#include "metagraph/cli/kafka/group_offsets.h"

#include <librdkafka/rdkafka.h>

#include <charconv>

#include "metagraph/base/text.h"

namespace metagraph::cli::kafka {
namespace {

constexpr std::string_view kLead = "metagraph began at ";

using List =
    std::unique_ptr<rd_kafka_topic_partition_list_t, void (*)(rd_kafka_topic_partition_list_t*)>;

List list_of(const RdKafka::TopicPartition& partition) {
  List list(rd_kafka_topic_partition_list_new(1), rd_kafka_topic_partition_list_destroy);
  rd_kafka_topic_partition_list_add(list.get(), partition.topic().c_str(), partition.partition());
  return list;
}

}  // namespace

std::int64_t read_origin(RdKafka::KafkaConsumer& client, const RdKafka::TopicPartition& partition,
                         int timeout_ms) {
  const List list = list_of(partition);
  const rd_kafka_resp_err_t failure = rd_kafka_committed(client.c_ptr(), list.get(), timeout_ms);
  const rd_kafka_topic_partition_t& committed = list->elems[0];
  for (const rd_kafka_resp_err_t code : {failure, committed.err}) {
    check(static_cast<RdKafka::ErrorCode>(code), "read the group's offset");
  }
  std::int64_t origin = committed.offset < 0 ? RD_KAFKA_OFFSET_BEGINNING : committed.offset;
  const std::string_view note(static_cast<const char*>(committed.metadata),
                              committed.metadata_size);
  if (note.starts_with(kLead)) std::from_chars(note.begin() + kLead.size(), note.end(), origin);
  return origin;
}

void commit_offset(RdKafka::KafkaConsumer& client, const RdKafka::TopicPartition& partition,
                   std::int64_t origin) {
  const List list = list_of(partition);
  const std::string note = cat(kLead, origin);
  rd_kafka_topic_partition_t& entry = list->elems[0];
  entry.offset = partition.offset();
  entry.metadata = rd_kafka_mem_malloc(nullptr, note.size());  // The list frees it.
  entry.metadata_size = note.copy(static_cast<char*>(entry.metadata), note.size());
  rd_kafka_commit(client.c_ptr(), list.get(), 1);
}

}  // namespace metagraph::cli::kafka
