// The half of the bridge that takes hooks' records from Kafka.
//
// The group only shares out the partitions. What makes each record count once is that a batch's
// transaction begins by moving the stored offset on from where this consumer believes it to be.
#include <algorithm>
#include <exception>
#include <set>
#include <utility>

#include "metagraph/base/text.h"
#include "metagraph/cli/kafka/bookmark.h"
#include "metagraph/cli/kafka/client.h"
#include "metagraph/cli/kafka/group_offsets.h"
#include "metagraph/cli/log.h"

namespace metagraph::cli::kafka {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kPollMs = 100;
constexpr int kBrokerTimeoutMs = 10'000;
// A batch holds its locks until it commits.
constexpr std::size_t kMostBatchBytes = 1U << 20U;
constexpr std::chrono::seconds kLongestBetweenExpiries{60};

constexpr const char* kDefaultGroup =
    "SELECT concat_ws('-', 'metagraph', current_database(),"
    " coalesce(nullif(current_setting('metagraph.tenant'), ''), 'default'))";

struct Partition {
  std::unique_ptr<RdKafka::TopicPartition> handle;
  Source source;
  std::int64_t origin = 0;
  std::optional<Mark> stored;
  Bookmark bookmark{std::nullopt};
  bool is_at_end = false;

  // Those that wait for the next transaction.
  std::vector<Record> records;
  std::vector<Mark> marks;

  std::string name() const { return cat(source.topic, " [", handle->partition(), ']'); }
};

class Consumer final : private RdKafka::RebalanceCb {
 public:
  Consumer(const Settings& settings, Database& database)
      : settings_(settings), database_(database) {
    Properties given = settings.properties;
    if (settings.group) given["group.id"] = *settings.group;
    const auto made = configuration({{"group.id", database.value(kDefaultGroup).value()},
                                     {"queued.max.messages.kbytes", "32768"},
                                     {"session.timeout.ms", "10000"}},
                                    given,
                                    {{"auto.offset.reset", "earliest"},
                                     {"enable.auto.commit", "false"},
                                     {"enable.partition.eof", "true"},
                                     {"partition.assignment.strategy", "range,roundrobin"}});
    std::string error;
    made->set("rebalance_cb", static_cast<RdKafka::RebalanceCb*>(this), error);
    client_ = make_client<RdKafka::KafkaConsumer>(*made);
  }
  Consumer(const Consumer&) = delete;
  Consumer& operator=(const Consumer&) = delete;
  ~Consumer() override { client_->close(); }

  void run(const Stop& stop) {
    const std::set<std::string> topics(settings_.hook_topics.begin(), settings_.hook_topics.end());
    check(client_->subscribe({topics.begin(), topics.end()}), "subscribe to the hooks' topics");
    while (!stop) {
      gather();
      for (auto& [key, partition] : partitions_) apply_waiting(partition);
      expire_if_due();
    }
  }

 private:
  // The library calls it from within consume() and close(), and is not ready for exceptions.
  void rebalance_cb(RdKafka::KafkaConsumer* client, RdKafka::ErrorCode code,
                    std::vector<RdKafka::TopicPartition*>& given) override {
    partitions_.clear();
    try {
      if (code == RdKafka::ERR__ASSIGN_PARTITIONS) {
        for (RdKafka::TopicPartition* each : given) take_on(*each);
        check(client->assign(given), "take on partitions");
        return;
      }
    } catch (...) {
      failure_ = std::current_exception();
    }
    client->unassign();
  }

  void take_on(RdKafka::TopicPartition& given) {
    Partition& partition = partitions_[{given.topic(), given.partition()}];
    partition.handle.reset(RdKafka::TopicPartition::create(given.topic(), given.partition()));
    partition.source = {given.topic(), cat(given.partition()),
                        given.partition() == 0 && count_partitions(given.topic()) == 1,
                        settings_.largest_message};
    read_mark(partition);
    partition.origin = read_origin(*client_, given, kBrokerTimeoutMs);
    given.set_offset(partition.stored ? partition.stored->offset : partition.origin);
    log(Severity::Info, cat("consuming ", partition.name(), partition.stored ? " after " : " from ",
                            given.offset() < 0 ? "its start" : cat("offset ", given.offset())));
  }

  std::size_t count_partitions(const std::string& name) {
    std::string error;
    const std::unique_ptr<RdKafka::Topic> topic(
        RdKafka::Topic::create(client_.get(), name, nullptr, error));
    if (!topic) throw Failure(Exit::Failure, error);
    RdKafka::Metadata* answer = nullptr;
    check(client_->metadata(false, topic.get(), &answer, kBrokerTimeoutMs), "count partitions");
    return std::unique_ptr<RdKafka::Metadata>(answer)->topics()->at(0)->partitions()->size();
  }

  void read_mark(Partition& partition) {
    const Rows found = database_.query(
        "SELECT last_offset, record_time, checksum FROM metagraph.hook_offsets"
        " WHERE topic = $1 AND partition = $2",
        {partition.source.topic, partition.source.partition});
    const auto number = [&](std::size_t column) {
      return std::stoll(found.rows[0][column].value());
    };
    partition.stored.reset();
    if (!found.rows.empty()) partition.stored = Mark{number(0), number(1), number(2)};
    partition.bookmark = Bookmark(partition.stored);
  }

  // It waits for the first record alone.
  void gather() {
    std::size_t bytes = 0;
    for (std::size_t count = 0; count < settings_.batch_size && bytes < kMostBatchBytes; ++count) {
      const std::unique_ptr<RdKafka::Message> message(client_->consume(count == 0 ? kPollMs : 0));
      if (failure_) std::rethrow_exception(failure_);
      const RdKafka::ErrorCode code = message->err();
      if (code == RdKafka::ERR__TIMED_OUT) return;
      if (code == RdKafka::ERR__FATAL) throw Failure(Exit::Failure, message->errstr());
      if (code != RdKafka::ERR_NO_ERROR && code != RdKafka::ERR__PARTITION_EOF) {
        log(Severity::Warning, cat("kafka: ", message->errstr()));
        return;
      }
      const auto found = partitions_.find({message->topic_name(), message->partition()});
      if (found == partitions_.end()) continue;
      found->second.is_at_end = code == RdKafka::ERR__PARTITION_EOF;
      if (found->second.is_at_end) continue;
      bytes += message->len();
      consider(found->second, *message);
    }
  }

  void consider(Partition& partition, const RdKafka::Message& message) {
    const std::string_view value(static_cast<const char*>(message.payload()), message.len());
    const Mark mark = Mark::of(message.offset(), message.timestamp().timestamp, value);
    switch (partition.bookmark.judge(mark)) {
      case Bookmark::Verdict::Old:
        return;
      case Bookmark::Verdict::Found:
        // The last bridge may have ended before it could.
        if (partition.records.empty()) tell_group(partition);
        return;
      case Bookmark::Verdict::Lost:
        log(Severity::Warning, cat(partition.name(),
                                   " was recreated or cut short; going on with the first record "
                                   "that is later than the last one taken"));
        seek(partition, RdKafka::Topic::OFFSET_BEGINNING);
        return;
      case Bookmark::Verdict::AfterGap:
        log(Severity::Error, cat("the broker dropped unread records of ", partition.name(),
                                 " before offset ", mark.offset));
        [[fallthrough]];
      case Bookmark::Verdict::New:
        partition.records.push_back({std::string(value), cat(mark.offset)});
        partition.marks.push_back(mark);
    }
  }

  void apply_waiting(Partition& partition) {
    const std::vector<Record> records = std::exchange(partition.records, {});
    const std::vector<Mark> marks = std::exchange(partition.marks, {});
    if (records.empty()) return;
    try {
      apply(partition, records, marks.back());
    } catch (const Failure& failure) {
      if (failure.exit() == Exit::Unreachable) throw;
      // Alone, a message meets no deadlock.
      log(Severity::Warning, cat("the records of ", partition.name(), " from offset ",
                                 marks[0].offset, " failed, and go one by one: ", failure.what()));
      for (std::size_t i = 0; i < records.size(); ++i) {
        if (!apply(partition, {&records[i], 1}, marks[i])) return;
      }
    }
  }

  // False if another bridge was ahead. Reading then goes on from where that one is.
  bool apply(Partition& partition, std::span<const Record> records, const Mark& last) {
    const Source& source = partition.source;
    bool is_ours = false;
    transact([&](Transaction& transaction) {
      if (records.size() == 1) transaction.query(kNoTimeout);
      is_ours = transaction.value("SELECT metagraph.move_hook_offset($1, $2, $3, $4, $5, $6)",
                                  {source.topic, source.partition,
                                   partition.stored ? cat(partition.stored->offset) : Text(),
                                   cat(last.offset), cat(last.time), cat(last.checksum)}) == "t";
      if (is_ours) receive(transaction, source, records);
    });
    if (is_ours) {
      partition.stored = last;
      tell_group(partition);
      return true;
    }
    read_mark(partition);
    if (!partition.stored) {
      throw Failure(Exit::Failure, cat("the stored offset of ", partition.name(), " is gone"));
    }
    seek(partition, partition.stored->offset);
    return false;
  }

  void seek(Partition& partition, std::int64_t offset) {
    partition.is_at_end = false;
    partition.handle->set_offset(offset);
    check(client_->seek(*partition.handle, kBrokerTimeoutMs), cat("seek in ", partition.name()));
  }

  // Only monitors of lag rely on it, so a failure does no harm.
  void tell_group(Partition& partition) {
    partition.handle->set_offset(partition.stored.value().offset + 1);
    commit_offset(*client_, *partition.handle, partition.origin);
  }

  // While records wait to be read, the missing pieces may be among them.
  void expire_if_due() {
    const auto is_at_end = [](const auto& each) { return each.second.is_at_end; };
    if (Clock::now() < next_expiry_ || !std::ranges::all_of(partitions_, is_at_end)) return;
    std::set<std::string> topics;
    for (const auto& [key, partition] : partitions_) topics.insert(key.first);
    for (const std::string& topic : topics) {
      transact([&](Transaction& each) { expire_pieces(each, topic, settings_.piece_timeout); });
    }
    next_expiry_ = Clock::now() + std::min(settings_.piece_timeout, kLongestBetweenExpiries);
  }

  void transact(const TransactionWork& work) {
    database_.transact([&](Transaction& transaction) {
      transaction.takes_notice = [this](std::string_view notice) {
        log_once(notice);
        return true;
      };
      work(transaction);
    });
  }

  // A hook that sends an unknown attribute does so in every message.
  void log_once(std::string_view notice) {
    constexpr std::size_t kMostRemembered = 1000;
    constexpr std::string_view kLead = "WARNING:  ";
    if (notice.starts_with(kLead)) notice.remove_prefix(kLead.size());
    if (notices_.size() == kMostRemembered) notices_.clear();
    if (notices_.emplace(notice).second) log(Severity::Warning, notice);
  }

  const Settings& settings_;
  Database& database_;
  std::map<std::pair<std::string, int>, Partition> partitions_;
  std::set<std::string> notices_;
  Clock::time_point next_expiry_;
  std::exception_ptr failure_;
  std::unique_ptr<RdKafka::KafkaConsumer> client_;
};

}  // namespace

void consume_hooks(const Settings& settings, Database& database, const Stop& stop) {
  // A bridge that cannot write must not take partitions from one that can.
  database.query("SELECT metagraph.require_level('write')");
  Consumer(settings, database).run(stop);
}

}  // namespace metagraph::cli::kafka
