// The route to which hooks post when they do not use Kafka.

#include <nlohmann/json.hpp>

#include "metagraph/base/text.h"
#include "metagraph/cli/file_text.h"
#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"
#include "metagraph/cli/kafka/envelopes.h"
#include "metagraph/cli/kafka/receiver.h"

namespace metagraph::cli::gateway {
namespace {

constexpr const char* kTopic = "ATLAS_HOOK";

// The server cuts up an array, because it keeps each element's text as it is.
std::vector<kafka::Record> records_in(std::string_view body, Transaction& transaction) {
  const std::string text(past_byte_order_mark(body));
  if (!past_blanks(text).starts_with('[')) return {{text, {}}};
  if (text.find('\0') != std::string::npos) throw Refusal(Code::BadRequest, "the body is not JSON");
  std::vector<kafka::Record> records;
  for (std::vector<Text>& row : transaction.query("SELECT json_array_elements($1)", {text}).rows) {
    std::string element = std::move(row.at(0).value());
    if (element.starts_with('"') && nlohmann::json::accept(element)) {
      element = nlohmann::json::parse(element).get<std::string>();
    }
    records.push_back({std::move(element), {}});
  }
  return records;
}

Reply take_messages(const Request& request, Transaction& transaction) {
  transaction.query("SELECT metagraph.require_level('write')");
  const std::string topic = path_text("topicName").arguments(request).at(0).value();
  if (topic != kTopic) {
    throw Refusal(Code::UnknownTopic, cat(in_quotes(topic), " is not a topic for hook messages"),
                  cat("Post to ", kTopic, '.'));
  }
  // No topic of Kafka's has a colon, so a bridge's pieces stay apart from these.
  const kafka::Source source{cat("rest:", topic), {}};
  kafka::expire_pieces(transaction, source.topic, kafka::kDefaultPieceTimeout);
  kafka::receive(transaction, source, records_in(request.body, transaction));
  return {};
}

}  // namespace

void add_hook_routes(std::vector<Route>& routes) {
  Area(routes, "Hooks", "/api/atlas/v2/notification")
      .add("POST", "/topic/{topicName}", "Apply hook messages, or keep them as dead letters")
      .running("", Sql("$, $", {path_text("topicName"), body_value()}).parameters(), take_messages);
}

}  // namespace metagraph::cli::gateway
