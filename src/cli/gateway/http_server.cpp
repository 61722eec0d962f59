#include "metagraph/cli/gateway/http_server.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <netdb.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <charconv>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "metagraph/base/text.h"
#include "metagraph/cli/failure.h"
#include "metagraph/cli/gateway/http_reading.h"
#include "metagraph/cli/gzip.h"
#include "metagraph/cli/log.h"

namespace metagraph::cli::gateway {

struct HttpServer::State {
  const Settings& settings;
  Handler& handler;
  std::string certificate;
  std::string key;
  MHD_Daemon* daemon = nullptr;
  int quiet_listener = -1;
  std::atomic<bool> is_draining = false;
  std::atomic<int> open_requests = 0;
  std::atomic<unsigned> clients = 0;
  std::atomic<std::size_t> body_bytes = 0;
};

namespace {

using State = HttpServer::State;

// For the request line and the headers, which get 414 or 431 beyond it.
constexpr std::size_t kClientMemory = 128U << 10U;
// Those beyond --max-clients who are let in to be told so.
constexpr unsigned kSpareClients = 64;
// All bodies together may be this many of the largest.
constexpr std::size_t kBodiesAtOnce = 8;

MHD_Response* response_for(Reply& reply) {
  if (!reply.open_file) {
    return MHD_create_response_from_buffer(reply.body.size(), reply.body.data(),
                                           MHD_RESPMEM_PERSISTENT);
  }
  // The library closes what it is given.
  const int file = dup(fileno(reply.open_file.get()));
  return file < 0 ? nullptr : MHD_create_response_from_fd64(lseek(file, 0, SEEK_END), file);
}

// One request, from its headers to the end of its reply.
class Exchange {
 public:
  Exchange(State& server, MHD_Connection* connection) : server_(server), connection_(connection) {
    ++server_.open_requests;
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() {
    server_.body_bytes -= kept_bytes_;
    --server_.open_requests;
  }

  MHD_Result begin(const char* method, const char* path) {
    request_ = read_head(connection_, method, path);
    std::size_t announced = 0;
    const std::string length = value_in(request_.headers, "content-length").value_or("");
    std::from_chars(length.data(), length.data() + length.size(), announced);
    attempt([&] {
      if (MHD_get_connection_info(connection_, MHD_CONNECTION_INFO_SOCKET_CONTEXT)
              ->socket_context == nullptr) {
        closes_ = true;
        throw Refusal::unavailable(
            cat("the gateway has ", server_.settings.max_clients, " clients already"));
      }
      admission_ = server_.handler.admit(request_);
      const std::string encoding =
          value_in(request_.headers, "content-encoding").value_or("identity");
      is_gzip_ = admission_.takes_gzip && equal_ignoring_case(encoding, "gzip");
      if (encoding != "identity" && !is_gzip_) {
        throw Refusal(415, Code::BadRequest,
                      admission_.takes_gzip ? "the body may be compressed only with gzip"
                                            : "the body must not be compressed");
      }
      check_size(announced);
    });
    // A reply before the body closes the connection, which a client that is still sending may take
    // for a failure of the network. So a body within the limit is read, and dropped, even after
    // "Expect: 100-continue": Atlas's Java client sends that header and does not wait.
    return reply_ && announced > server_.settings.max_body ? send() : MHD_YES;
  }

  MHD_Result receive(std::string_view part) {
    received_bytes_ += part.size();
    if (reply_)
      return received_bytes_ / kBodiesAtOnce > server_.settings.max_body ? MHD_NO : MHD_YES;
    attempt([&] { keep(part); });
    if (reply_) {
      std::string().swap(request_.body);
      server_.body_bytes -= std::exchange(kept_bytes_, 0);
    }
    return MHD_YES;
  }

  MHD_Result finish() {
    if (!reply_) {
      attempt([&] {
        if (is_gzip_) unpack();
        if (admission_.takes_form)
          request_.form = read_form(connection_, std::exchange(request_.body, {}));
        reply_ = admission_.answer(request_);
      });
    }
    return send();
  }

  // The library closes a silent connection without a word, and has no way to add one under TLS.
  void time_out() {
    if (is_sent_) return;
    server_.handler.observe(request_, 408, Clock::now() - began_at_);
    if (server_.settings.uses_tls()) return;
    const Reply reply = Refusal(408, Code::BadRequest, "the rest of the body did not come").reply;
    const std::string text = cat(
        "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Type: ", reply.content_type,
        "\r\nContent-Length: ", reply.body.size(), "\r\n\r\n", reply.body);
    ::send(MHD_get_connection_info(connection_, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
           text.data(), text.size(), MSG_DONTWAIT);
  }

 private:
  template <typename Work>
  void attempt(Work work) {
    try {
      work();
    } catch (const Refusal& refusal) {
      reply_ = refusal.reply;
    } catch (const std::exception& error) {
      reply_ = Refusal::internal(error.what()).reply;
    }
  }

  void keep(std::string_view part) {
    check_size(request_.body.size() + part.size());
    kept_bytes_ += part.size();
    if ((server_.body_bytes += part.size()) / kBodiesAtOnce > server_.settings.max_body) {
      throw Refusal::unavailable("the gateway holds too many large requests");
    }
    request_.body += part;
  }

  // What it unpacks to has the same limits as a body that came so.
  void unpack() {
    const std::string packed = std::exchange(request_.body, {});
    if (const auto problem = gunzip(packed, [&](std::string_view part) { keep(part); })) {
      throw Refusal::unreadable(cat("the body is not gzip: ", *problem));
    }
  }

  void check_size(std::size_t bytes) const {
    if (bytes > admission_.max_body) {
      throw Refusal(413, Code::LimitExceeded,
                    cat("the body is larger than ", admission_.max_body, " bytes"));
    }
  }

  MHD_Result send() {
    Reply& reply = *reply_;
    server_.handler.observe(request_, reply.status, Clock::now() - began_at_);
    if (!reply.content_type.empty()) reply.headers.emplace_back("Content-Type", reply.content_type);
    reply.headers.emplace_back("X-Content-Type-Options", "nosniff");
    if (!value_in(reply.headers, "Cache-Control")) {
      reply.headers.emplace_back("Cache-Control", "no-store");
    }
    if (closes_ || server_.is_draining) reply.headers.emplace_back("Connection", "close");
    const std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> response(
        response_for(reply), MHD_destroy_response);
    if (!response) return MHD_NO;
    for (const auto& [name, value] : reply.headers) {
      MHD_add_response_header(response.get(), name.c_str(), value.c_str());
    }
    is_sent_ = true;
    return MHD_queue_response(connection_, reply.status, response.get());
  }

  State& server_;
  MHD_Connection* connection_;
  Clock::time_point began_at_ = Clock::now();
  Request request_;
  Handler::Admission admission_;
  std::optional<Reply> reply_;
  std::size_t received_bytes_ = 0;
  std::size_t kept_bytes_ = 0;
  bool is_gzip_ = false;
  bool closes_ = false;
  bool is_sent_ = false;
};

MHD_Result on_progress(void* state, MHD_Connection* connection, const char* path,
                       const char* method, const char* /*version*/, const char* data,
                       std::size_t* size, void** kept) {
  try {
    auto* exchange = static_cast<Exchange*>(*kept);
    if (exchange == nullptr) {
      *kept = exchange = new Exchange(*static_cast<State*>(state), connection);
      return exchange->begin(method, path);
    }
    return *size > 0 ? exchange->receive({data, std::exchange(*size, 0)}) : exchange->finish();
  } catch (const std::exception&) {  // It must not cross the C library.
    return MHD_NO;
  }
}

void on_end(void* /*state*/, MHD_Connection* /*connection*/, void** kept,
            MHD_RequestTerminationCode why) {
  const std::unique_ptr<Exchange> exchange(static_cast<Exchange*>(std::exchange(*kept, nullptr)));
  if (exchange && why == MHD_REQUEST_TERMINATED_TIMEOUT_REACHED) exchange->time_out();
}

// A client within the limit is marked by a context that is not null.
void on_client(void* state, MHD_Connection* /*connection*/, void** context,
               MHD_ConnectionNotificationCode event) {
  State& server = *static_cast<State*>(state);
  if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
    if (*context != nullptr) --server.clients;
  } else if (server.clients < server.settings.max_clients) {
    ++server.clients;
    *context = state;
  }
}

// Decoding waits until the path is split, so that %2F stays inside its segment.
std::size_t leave_encoded(void* /*state*/, MHD_Connection* /*connection*/, char* text) {
  return std::strlen(text);
}

thread_local std::string last_library_message;

void on_library_message(void* /*state*/, const char* format, va_list arguments) {
  std::array<char, 256> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  last_library_message = text.data();
  log(Severity::Debug, text.data());
}

std::pair<std::string, std::string> host_and_port(std::string_view authority) {
  const std::size_t colon =
      authority.ends_with(']') ? std::string_view::npos : authority.rfind(':');
  std::string_view host = authority.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return {std::string(host),
          colon == std::string_view::npos ? "" : std::string(authority.substr(colon + 1))};
}

auto resolve(const std::string& listen) {
  const auto [host, port] = host_and_port(listen);
  std::uint16_t number = 0;
  const auto parsed = std::from_chars(port.data(), port.data() + port.size(), number);
  if (host.empty() || parsed.ec != std::errc() || parsed.ptr != port.data() + port.size()) {
    throw Failure(Exit::Usage, cat("--listen is ", in_quotes(listen), ", not HOST:PORT"));
  }
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int problem = getaddrinfo(host.c_str(), port.c_str(), &hints, &found)) {
    throw Failure(Exit::Usage, cat("cannot listen on ", listen, ": ", gai_strerror(problem)));
  }
  return std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>(found, freeaddrinfo);
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path);
  if (!file) throw Failure(Exit::Failure, cat("cannot read ", path, ": ", std::strerror(errno)));
  return (std::ostringstream() << file.rdbuf()).str();
}

}  // namespace

bool is_loopback(std::string_view authority) {
  const std::string host = host_and_port(authority).first;
  in_addr v4{};
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> 24U == IN_LOOPBACKNET;
  return host == "::1" || equal_ignoring_case(host, "localhost");
}

HttpServer::HttpServer(const Settings& settings, Handler& handler)
    : state_(new State{settings, handler, {}, {}}) {
  const auto address = resolve(settings.listen);
  unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC |
                   MHD_USE_ERROR_LOG;
  if (address->ai_family == AF_INET6) flags |= MHD_USE_DUAL_STACK;
  std::vector<MHD_OptionItem> tls;
  if (settings.uses_tls()) {
    flags |= MHD_USE_TLS;
    state_->certificate = read_file(settings.certificate_file);
    state_->key = read_file(settings.key_file);
    static std::string priorities = "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2";
    tls = {{MHD_OPTION_HTTPS_MEM_CERT, 0, state_->certificate.data()},
           {MHD_OPTION_HTTPS_MEM_KEY, 0, state_->key.data()},
           {MHD_OPTION_HTTPS_PRIORITIES, 0, priorities.data()}};
  }
  tls.push_back({MHD_OPTION_END, 0, nullptr});
  State* state = state_.get();
  // clang-format off
  state->daemon = MHD_start_daemon(
      flags, std::stoi(host_and_port(settings.listen).second), nullptr, nullptr, on_progress, state,
      MHD_OPTION_EXTERNAL_LOGGER, on_library_message, state,
      MHD_OPTION_SOCK_ADDR, address->ai_addr,
      MHD_OPTION_NOTIFY_COMPLETED, on_end, state,
      MHD_OPTION_NOTIFY_CONNECTION, on_client, state,
      MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded, state,
      MHD_OPTION_CONNECTION_LIMIT, settings.max_clients + kSpareClients,
      MHD_OPTION_CONNECTION_MEMORY_LIMIT, kClientMemory,
      MHD_OPTION_CONNECTION_TIMEOUT, static_cast<unsigned>(settings.client_timeout.count()),
      MHD_OPTION_ARRAY, tls.data(),
      MHD_OPTION_END);
  // clang-format on
  if (state->daemon == nullptr) {
    throw Failure(Exit::Failure,
                  cat("cannot serve on ", settings.listen, ": ", last_library_message));
  }
}

HttpServer::~HttpServer() {
  MHD_stop_daemon(state_->daemon);
  if (state_->quiet_listener >= 0) close(state_->quiet_listener);
}

std::string HttpServer::url() const {
  const std::string& listen = state_->settings.listen;
  return cat(state_->settings.uses_tls() ? "https://" : "http://",
             listen.substr(0, listen.rfind(':') + 1),
             MHD_get_daemon_info(state_->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
}

void HttpServer::begin_draining() {
  state_->is_draining = true;
  // It may be closed only once the library has stopped, but this refuses connections at once.
  state_->quiet_listener = MHD_quiesce_daemon(state_->daemon);
  shutdown(state_->quiet_listener, SHUT_RDWR);
}

int HttpServer::open_requests() const { return state_->open_requests; }

}  // namespace metagraph::cli::gateway
