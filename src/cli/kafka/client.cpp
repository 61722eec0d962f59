#include "metagraph/cli/kafka/client.h"

#include <fstream>

#include "metagraph/base/text.h"
#include "metagraph/cli/log.h"

namespace metagraph::cli::kafka {
namespace {

class EventLog final : public RdKafka::EventCb {
 public:
  void event_cb(RdKafka::Event& event) override {
    if (event.type() != RdKafka::Event::EVENT_LOG && event.type() != RdKafka::Event::EVENT_ERROR) {
      return;
    }
    log(severity_of(event), cat("kafka: ", event.str()));
  }

 private:
  static Severity severity_of(const RdKafka::Event& event) {
    if (event.type() == RdKafka::Event::EVENT_ERROR) return Severity::Warning;
    // A failure comes as an error too, nothing relies on the group's offsets, and both clients are
    // given the properties of either.
    const bool is_noise = event.fac() == "FAIL" || event.fac() == "COMMITFAIL" ||
                          event.str().find("will be ignored by this") != std::string::npos;
    return is_noise || event.severity() > RdKafka::Event::EVENT_SEVERITY_WARNING
               ? Severity::Debug
               : Severity::Warning;
  }
};

}  // namespace

void add_property(Properties& properties, std::string_view text, std::string_view place) {
  const std::size_t sign = text.find('=');
  if (sign == std::string_view::npos) throw Failure(Exit::Usage, cat(place, " is not name=value"));
  properties[std::string(trimmed(text.substr(0, sign)))] = trimmed(text.substr(sign + 1));
}

void add_properties_of_file(Properties& properties, const std::string& path) {
  std::ifstream file(path);
  if (!file) throw Failure(Exit::Usage, cat("cannot read ", path));
  std::string line;
  for (int number = 1; std::getline(file, line); ++number) {
    const std::string_view text = trimmed(line);
    if (text.empty() || text.starts_with('#') || text.starts_with('!')) continue;
    add_property(properties, text, cat("line ", number, " of ", path));
  }
}

std::unique_ptr<RdKafka::Conf> configuration(const Properties& defaults, const Properties& given,
                                             const Properties& fixed) {
  static EventLog events;
  for (const auto& [name, value] : fixed) {
    if (given.contains(name) && given.at(name) != value) {
      throw Failure(Exit::Usage, cat("the property ", name, " must stay ", value));
    }
  }
  std::unique_ptr<RdKafka::Conf> made(RdKafka::Conf::create(RdKafka::Conf::CONF_GLOBAL));
  std::string error;
  made->set("event_cb", &events, error);
  const Properties shared{{"client.id", "metagraph"},
                          {"socket.keepalive.enable", "true"},
                          // So that a topic that is made later is soon found.
                          {"topic.metadata.refresh.interval.ms", "10000"}};
  for (const Properties* properties : {&shared, &defaults, &given, &fixed}) {
    for (const auto& [name, value] : *properties) {
      if (made->set(name, value, error) != RdKafka::Conf::CONF_OK) {
        throw Failure(Exit::Usage, error);
      }
    }
  }
  return made;
}

void check(RdKafka::ErrorCode code, std::string_view purpose) {
  if (code == RdKafka::ERR_NO_ERROR) return;
  throw Failure(Exit::Failure, cat("cannot ", purpose, ": ", RdKafka::err2str(code)));
}

}  // namespace metagraph::cli::kafka
