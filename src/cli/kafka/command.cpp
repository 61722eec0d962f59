// metagraph kafka
#include "metagraph/cli/commands.h"
#include "metagraph/cli/kafka/client.h"

namespace metagraph::cli {
namespace {

struct Given {
  kafka::Settings settings;
  Text brokers;
  Text file;
  std::vector<std::string> properties;
};

void add_consumer_options(CLI::App& command, kafka::Settings& settings) {
  command.add_option("--hook-topic", settings.hook_topics, "Repeatable; default: ATLAS_HOOK")
      ->type_name("TOPIC")
      ->delimiter(',');
  add_text(command, "--group", settings.group,
           "The consumer group; default: metagraph-DATABASE-TENANT. Atlas's is atlas")
      .type_name("NAME");
  command.add_option("--batch-size", settings.batch_size, "The most records in one transaction")
      ->check(CLI::Range(std::size_t{1}, kafka::kLargestBatch).description(""))
      ->type_name("N")
      ->capture_default_str();
  command.add_option("--max-message", settings.largest_message, "Its size once it is unpacked")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(1, 64 << 20).description(""))
      ->type_name("SIZE")
      ->default_str("32MB");
  command
      .add_option_function<int>(
          "--piece-timeout",
          [&settings](int count) { settings.piece_timeout = std::chrono::seconds(count); },
          "For the rest of a split message")
      ->check(CLI::Range(1, 7 * 24 * 3600).description(""))
      ->type_name("SECONDS")
      ->default_str(std::to_string(settings.piece_timeout.count()));
}

kafka::Properties properties_of(const Given& given) {
  kafka::Properties properties;
  if (given.file) kafka::add_properties_of_file(properties, *given.file);
  for (const std::string& each : given.properties) kafka::add_property(properties, each, "an -X");
  if (given.brokers) properties["bootstrap.servers"] = *given.brokers;
  if (properties["bootstrap.servers"].empty()) {
    throw Failure(Exit::Usage, "--brokers is required, or the property bootstrap.servers");
  }
  return properties;
}

}  // namespace

void add_kafka_command(CLI::App& program, Context& context) {
  const auto given = std::make_shared<Given>();
  kafka::Settings& settings = given->settings;
  CLI::App& command =
      add_command(program, "kafka", "Apply the messages of Atlas's hooks, and publish changes",
                  {"kafka --brokers kafka1:9092 --group atlas",
                   "kafka --config client.properties --no-consume"});
  add_text(command, "--brokers", given->brokers, "Separated by commas").type_name("HOST:PORT");
  add_text(command, "--config", given->file, "librdkafka's properties, such as for SASL and TLS")
      .check(CLI::Validator(CLI::ExistingFile).description(""))
      ->type_name("FILE");
  command.add_option("-X,--property", given->properties, "One more of those; repeatable")
      ->type_name("NAME=VALUE");
  add_consumer_options(command, settings);
  command.add_option("--entities-topic", settings.entities_topic, "Where changes are published")
      ->type_name("TOPIC")
      ->capture_default_str();
  add_text(command, "--after", settings.after,
           "The first time, publish after this position of the feed; default: the last")
      .check(whole_number(0))
      ->type_name("POSITION");
  command
      .add_flag_callback(
          "--no-consume", [&settings] { settings.consumes = false; }, "Only publish")
      ->excludes(command.add_flag_callback(
          "--no-publish", [&settings] { settings.publishes = false; }, "Only consume"));
  command
      .add_option("--log-level", settings.log_level, "debug also shows what -X debug=... asks for")
      ->check(CLI::IsMember({"debug", "info", "warning", "error"}))
      ->capture_default_str();
  command.callback([given, &context] {
    given->settings.database_url = context.options.url;
    given->settings.tenant = context.options.tenant;
    given->settings.properties = properties_of(*given);
    kafka::run_bridge(given->settings);
  });
}

}  // namespace metagraph::cli
