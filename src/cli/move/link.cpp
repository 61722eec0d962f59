#include "metagraph/cli/move/link.h"

#include <libpq-fe.h>
#include <poll.h>

#include <csignal>
#include <utility>

#include "metagraph/base/text.h"
#include "metagraph/cli/database.h"
#include "metagraph/cli/routing.h"

namespace metagraph::cli::moving {
namespace {

constexpr std::size_t kChunkSize = 256U << 10U;
constexpr int kTickMs = 100;

// No limit of the role's may end a long copy. A server must notice a client that was killed, even
// while it waits for a lock.
constexpr const char* kSettings = R"sql(
  SELECT set_config(name, value, false)
  FROM (VALUES ('statement_timeout', '0'), ('lock_timeout', '0'), ('idle_session_timeout', '0'),
               ('idle_in_transaction_session_timeout', '0'), ('transaction_timeout', '0'),
               ('default_transaction_isolation', 'read committed'), ('synchronous_commit', 'on'),
               ('client_connection_check_interval', '500'), ('client_encoding', 'UTF8'),
               ('tcp_keepalives_idle', '30'), ('maintenance_work_mem', '256MB')) AS s (name, value)
  JOIN pg_settings USING (name))sql";

volatile std::sig_atomic_t is_interrupted = false;

PGconn* connect(const std::string& url) {
  ConnectionOptions options = options_in(url);
  add_timeouts(options);
  return PQconnectdb(connection_string(options).c_str());
}

void check_for_signal() {
  if (is_interrupted == 0) return;
  is_interrupted = false;
  throw Failure(Exit::Failure, "interrupted");
}

}  // namespace

void heed_signals() {
  struct sigaction action {};
  action.sa_handler = [](int) { is_interrupted = true; };
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

Link::Link(std::string data_source, const std::string& url)
    : data_source_(std::move(data_source)), server_(connect(url), PQfinish) {
  check(PQstatus(server_.get()) == CONNECTION_OK);
  query(kSettings);
}

void Link::check(bool is_sound) const {
  if (is_sound) return;
  throw Failure(Exit::Unreachable,
                cat("data source ", in_quotes(data_source_), ": ", PQerrorMessage(server_.get())));
}

void Link::await_input() {
  pollfd socket{PQsocket(server_.get()), POLLIN, 0};
  poll(&socket, 1, kTickMs);
  check_for_signal();
  check(PQconsumeInput(server_.get()) == 1);
}

Link::Result Link::outcome() {
  const auto next = [&] {
    while (PQisBusy(server_.get()) == 1) await_input();
    return Result(PQgetResult(server_.get()), PQclear);
  };
  Result result = next();
  const ExecStatusType status = PQresultStatus(result.get());
  if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT) return result;
  while (next()) continue;
  if (status != PGRES_FATAL_ERROR) return result;
  const char* sqlstate = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
  check(sqlstate != nullptr);
  const Refused refused(sqlstate, PQresultErrorMessage(result.get()));
  throw Refused(refused, cat("data source ", in_quotes(data_source_), ": ", refused.what()));
}

Link::Result Link::run(const std::string& sql, const Arguments& arguments) {
  std::vector<const char*> values;
  for (const Text& each : arguments) values.push_back(each ? each->c_str() : nullptr);
  check(PQsendQueryParams(server_.get(), sql.c_str(), static_cast<int>(values.size()), nullptr,
                          values.data(), nullptr, nullptr, 0) == 1);
  return outcome();
}

Rows Link::query(const std::string& sql, const Arguments& arguments) {
  const Result result = run(sql, arguments);
  Rows table;
  for (int row = 0; row < PQntuples(result.get()); ++row) {
    std::vector<Text>& own = table.rows.emplace_back();
    for (int column = 0; column < PQnfields(result.get()); ++column) {
      const bool is_null = PQgetisnull(result.get(), row, column) == 1;
      own.push_back(is_null ? Text() : PQgetvalue(result.get(), row, column));
    }
  }
  return table;
}

std::int64_t Link::copy_table(const std::string& quoted_name, Link& target,
                              const std::function<void(std::size_t)>& on_bytes) {
  target.run(cat("COPY ", quoted_name, " FROM STDIN (FORMAT binary, FREEZE)"), {});
  run(cat("COPY ", quoted_name, " TO STDOUT (FORMAT binary)"), {});
  std::string chunk;
  for (int size = 0; size >= 0;) {
    char* row = nullptr;
    size = PQgetCopyData(server_.get(), &row, 1);
    if (size == 0) await_input();
    if (size > 0) chunk.append(row, static_cast<std::size_t>(size));
    PQfreemem(row);
    if (size >= 0 && chunk.size() < kChunkSize) continue;
    target.check(
        PQputCopyData(target.server_.get(), chunk.data(), static_cast<int>(chunk.size())) == 1);
    on_bytes(std::exchange(chunk, {}).size());
    check_for_signal();
  }
  const std::string sent = PQcmdTuples(outcome().get());
  target.check(PQputCopyEnd(target.server_.get(), nullptr) == 1);
  const std::string received = PQcmdTuples(target.outcome().get());
  if (sent == received) return std::stoll(sent);
  throw Failure(Exit::Failure,
                cat("of ", sent, " rows of ", quoted_name, ", ", received, " arrived"));
}

std::string Link::address() const {
  return std::string(trimmed(connection_string({{"host", PQhost(server_.get())},
                                                {"port", PQport(server_.get())},
                                                {"dbname", PQdb(server_.get())}})));
}

}  // namespace metagraph::cli::moving
