#include "metagraph/cli/gateway/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace metagraph::cli::gateway {

struct Metrics::Families {
  template <typename Metric>
  using Family = prometheus::Family<Metric>;

  prometheus::Registry registry;
  Family<prometheus::Counter>& requests = prometheus::BuildCounter()
                                              .Name("metagraph_requests_total")
                                              .Help("Requests that were answered.")
                                              .Register(registry);
  Family<prometheus::Histogram>& durations =
      prometheus::BuildHistogram()
          .Name("metagraph_request_duration_seconds")
          .Help("The time from a request's headers to its reply.")
          .Register(registry);
  Family<prometheus::Counter>& retries = prometheus::BuildCounter()
                                             .Name("metagraph_retries_total")
                                             .Help("SQL calls that were made again.")
                                             .Register(registry);
  Family<prometheus::Gauge>& connections = prometheus::BuildGauge()
                                               .Name("metagraph_pool_connections")
                                               .Help("Connections to the database.")
                                               .Register(registry);
  Family<prometheus::Gauge>& waiting = prometheus::BuildGauge()
                                           .Name("metagraph_pool_waiting")
                                           .Help("Requests that wait for a connection.")
                                           .Register(registry);
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}

Metrics::~Metrics() = default;

void Metrics::count_request(const Request& request, int status, Clock::duration taken) {
  static const prometheus::Histogram::BucketBoundaries kSeconds{0.001, 0.005, 0.025, 0.1,
                                                                0.5,   2.5,   10,    60};
  // Without a route, the method too is whatever the client made up.
  const bool is_known = !request.route.empty();
  prometheus::Labels labels{{"method", is_known ? request.method : "other"},
                            {"route", is_known ? request.route : "other"}};
  families_->durations.Add(labels, kSeconds).Observe(std::chrono::duration<double>(taken).count());
  labels["status"] = std::to_string(status);
  families_->requests.Add(labels).Increment();
}

void Metrics::count_retry(const char* cause) {
  families_->retries.Add({{"cause", cause}}).Increment();
}

std::string Metrics::text(const Pool::Counts& connections) {
  families_->connections.Add({{"state", "busy"}}).Set(static_cast<double>(connections.busy));
  families_->connections.Add({{"state", "idle"}}).Set(static_cast<double>(connections.idle));
  families_->waiting.Add({}).Set(static_cast<double>(connections.waiting));
  return prometheus::TextSerializer().Serialize(families_->registry.Collect());
}

}  // namespace metagraph::cli::gateway
