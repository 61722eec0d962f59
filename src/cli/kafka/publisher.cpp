// The half of the bridge that sends the feed to Kafka.
//
// A batch is sent while its transaction holds the subscription, so that bridges take turns, and is
// acknowledged only once the broker has all of it.
#include "metagraph/base/text.h"
#include "metagraph/cli/kafka/client.h"
#include "metagraph/cli/kafka/envelopes.h"
#include "metagraph/cli/log.h"

namespace metagraph::cli::kafka {
namespace {

constexpr int kPollMs = 100;
constexpr std::size_t kSmallestRecordLimit = 4096;
// Notifications do not pass a pooler.
constexpr std::chrono::seconds kLongestWait{1};

constexpr const char* kNextMessages =
    "SELECT position, guid, metagraph.compact_json(message) FROM metagraph.notifications($1, 500)";

std::string subscription_of(const Settings& settings) {
  return cat("kafka:", settings.entities_topic);
}

class Publisher final : private RdKafka::DeliveryReportCb {
 public:
  Publisher(const Settings& settings, Database& database, const Stop& stop)
      : settings_(settings), database_(database), stop_(stop) {
    connect(settings.properties);
  }

  void run() {
    log(Severity::Info, cat("publishing to ", settings_.entities_topic));
    while (!stop_) {
      client_->poll(0);
      if (has_backlog()) {
        database_.transact([this](Transaction& transaction) { publish_batch(transaction); });
      } else {
        database_.await_changes(kLongestWait);
      }
    }
  }

 private:
  void connect(const Properties& given) {
    // The timeout also limits how long a transaction stays open.
    const auto made = configuration({{"message.timeout.ms", "30000"},
                                     {"partitioner", "murmur2_random"},
                                     {"queue.buffering.max.kbytes", "32768"}},
                                    given, {{"enable.idempotence", "true"}});
    std::string text;
    made->set("dr_cb", static_cast<RdKafka::DeliveryReportCb*>(this), text);
    made->get("message.max.bytes", text);
    record_limit_ = std::stoull(text);
    client_ = make_client<RdKafka::Producer>(*made);
    failure_ = RdKafka::ERR_NO_ERROR;
  }

  void dr_cb(RdKafka::Message& message) override {
    if (failure_ == RdKafka::ERR_NO_ERROR) failure_ = message.err();
  }

  // Unlike holding the subscription, this writes nothing.
  bool has_backlog() {
    return database_.value("SELECT backlog > 0 FROM metagraph.subscriptions WHERE name = $1",
                           {subscription_of(settings_)}) != "f";
  }

  void publish_batch(Transaction& transaction) {
    transaction.query(kNoTimeout);
    const auto acknowledge = [&](const Text& position) {
      return transaction.value("SELECT metagraph.acknowledge($1, $2)",
                               {subscription_of(settings_), position});
    };
    // It never moves back, so this only waits for its turn and asks where it is.
    Rows batch = transaction.query(kNextMessages, {acknowledge("0")});
    if (batch.rows.empty()) return;
    for (std::vector<Text>& row : batch.rows) {
      if (!row[2]) continue;
      for (std::string& record : pack(std::move(*row[2]), record_limit_)) {
        send(row[1].value(), record);
      }
    }
    while (client_->outq_len() > 0 && goes_on()) client_->flush(kPollMs);
    if (failure_ == RdKafka::ERR_MSG_SIZE_TOO_LARGE && record_limit_ >= 2 * kSmallestRecordLimit) {
      halve_records();
      return;
    }
    check(failure_, cat("publish to ", settings_.entities_topic));
    if (client_->outq_len() == 0) acknowledge(batch.rows.back()[0]);
  }

  // After a stop, a broker that answers still gets the whole batch, so that none is sent twice.
  bool goes_on() {
    constexpr int kMostPollsAfterStop = 20;
    return failure_ == RdKafka::ERR_NO_ERROR &&
           (!stop_ || ++polls_after_stop_ <= kMostPollsAfterStop);
  }

  void send(const std::string& key, std::string& record) {
    while (failure_ == RdKafka::ERR_NO_ERROR) {
      const RdKafka::ErrorCode code = client_->produce(
          settings_.entities_topic, RdKafka::Topic::PARTITION_UA, RdKafka::Producer::RK_MSG_COPY,
          record.data(), record.size(), key.data(), key.size(), 0, nullptr);
      if (code != RdKafka::ERR__QUEUE_FULL || !goes_on()) {
        if (failure_ == RdKafka::ERR_NO_ERROR) failure_ = code;
        return;
      }
      client_->poll(kPollMs);
    }
  }

  // Asking the broker for its limit would take a further privilege.
  void halve_records() {
    Properties given = settings_.properties;
    given["message.max.bytes"] = cat(record_limit_ / 2);
    connect(given);
    log(Severity::Warning, cat("the broker refused a record for its size; trying with at most ",
                               record_limit_, " bytes. Set message.max.bytes to its limit"));
  }

  const Settings& settings_;
  Database& database_;
  const Stop& stop_;
  std::size_t record_limit_ = 0;
  int polls_after_stop_ = 0;
  RdKafka::ErrorCode failure_ = RdKafka::ERR_NO_ERROR;
  std::unique_ptr<RdKafka::Producer> client_;
};

}  // namespace

void subscribe_publisher(const Settings& settings, Database& database) {
  try {
    // If it is another role's, the publisher will say so, and hooks need not wait for that.
    database.query(
        "SELECT metagraph.subscribe($1, after => $2)"
        " WHERE NOT EXISTS (SELECT FROM metagraph.subscriptions WHERE name = $1)",
        {subscription_of(settings), settings.after});
  } catch (const Failure& failure) {
    if (failure.exit() != Exit::Refused) throw;
    throw Failure(Exit::Usage, failure.what());
  }
}

void publish_entities(const Settings& settings, Database& database, const Stop& stop) {
  Publisher(settings, database, stop).run();
}

}  // namespace metagraph::cli::kafka
