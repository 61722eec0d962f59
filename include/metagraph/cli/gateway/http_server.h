// Carries HTTP and TLS with libmicrohttpd, in a thread for each client.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "metagraph/cli/gateway/http.h"
#include "metagraph/cli/gateway/settings.h"

namespace metagraph::cli::gateway {

/// Its functions run in many threads at once.
class Handler {
 public:
  struct Admission {
    std::size_t max_body = 0;
    bool takes_form = false;
    bool takes_gzip = false;
    /// Called once the body has come. It may throw Refusal.
    std::function<Reply(const Request&)> answer;
  };

  virtual ~Handler() = default;
  /// Called before the body is read, so that a stranger's is never kept. It may throw Refusal.
  virtual Admission admit(Request& request) = 0;
  virtual void observe(const Request& request, int status, Clock::duration taken) = 0;
};

/// Whether a host, with or without a port, is localhost or a loopback address. It asks no resolver.
bool is_loopback(std::string_view authority);

class HttpServer {
 public:
  /// Starts to serve. Throws Failure.
  HttpServer(const Settings& settings, Handler& handler);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  /// Closes every connection, and waits for the handler's calls.
  ~HttpServer();

  /// With the port that it got.
  std::string url() const;
  /// Takes no new connection, and closes each of the others after its next reply.
  void begin_draining();
  /// The requests whose replies have not been sent whole.
  int open_requests() const;

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace metagraph::cli::gateway
