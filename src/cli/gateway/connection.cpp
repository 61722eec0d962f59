#include "metagraph/cli/gateway/connection.h"

#include <poll.h>
#include <sys/socket.h>

#include "metagraph/base/text.h"
#include "metagraph/cli/gateway/http.h"
#include "metagraph/cli/server_transaction.h"

namespace metagraph::cli::gateway {
namespace {

constexpr std::string_view kDetail = "\nDETAIL:  ";
constexpr std::string_view kHint = "\nHINT:  ";
constexpr std::string_view kContext = "\nCONTEXT:  ";

std::string field_in(std::string_view fields, std::string_view label) {
  const std::size_t start = fields.find(label);
  if (start == std::string_view::npos) return {};
  fields.remove_prefix(start + label.size());
  return std::string(
      trimmed(fields.substr(0, std::min(fields.find(kHint), fields.find(kContext)))));
}

// Less the severity, which is in the server's language.
std::string past_severity(std::string_view text) {
  const std::size_t colon = text.find(":  ");
  return std::string(trimmed(colon == std::string_view::npos ? text : text.substr(colon + 3)));
}

class Warnings final : public pqxx::errorhandler {
 public:
  explicit Warnings(pqxx::connection& connection) : errorhandler(connection) {}

  bool operator()(const char* message) noexcept override {
    constexpr std::size_t kMost = 10;
    const std::string_view text = message;
    if (kept.size() < kMost) kept.push_back(past_severity(text.substr(0, text.find('\n'))));
    return true;
  }

  std::vector<std::string> kept;
};

Text carry_out(pqxx::connection& server, const Statement& statement) {
  if (!statement.writes && !statement.goes_on) {
    pqxx::nontransaction alone(server);
    const pqxx::result result = execute(alone, statement.sql, statement.arguments);
    const pqxx::field value = result.at(0).at(0);
    return value.is_null() ? Text() : std::string(value.c_str(), value.size());
  }
  // A write commits in a step of its own, so that a break before that is known to have undone it.
  ServerTransaction transaction(server);
  Rows answer = transaction.query(statement.sql, statement.arguments);
  if (statement.goes_on) statement.goes_on(transaction);
  transaction.commit();
  return std::move(answer.rows.at(0).at(0));
}

// libpqxx 6.4 leaves out the SQLSTATE of these.
std::string sqlstate_of(const pqxx::failure& error) {
  if (dynamic_cast<const pqxx::insufficient_privilege*>(&error) != nullptr) return "42501";
  if (dynamic_cast<const pqxx::serialization_failure*>(&error) != nullptr) return "40001";
  if (dynamic_cast<const pqxx::deadlock_detected*>(&error) != nullptr) return "40P01";
  const auto* refused = dynamic_cast<const pqxx::sql_error*>(&error);
  return refused != nullptr ? refused->sqlstate() : "";
}

}  // namespace

ServerError::ServerError(std::string state, const std::string& text)
    : runtime_error(text), sqlstate(std::move(state)) {
  // A user's text in the message could pose as a field, but the catalog's own DETAIL comes later.
  std::size_t end = text.rfind(kDetail);
  if (end == std::string::npos) end = std::min(text.find('\n'), text.size());
  const std::string_view whole = text;
  message = past_severity(whole.substr(0, end));
  detail = field_in(whole.substr(end), kDetail);
  hint = field_in(whole.substr(end), kHint);
}

struct Connection::State {
  explicit State(const std::string& options) : server(options) {}

  pqxx::connection server;
  Warnings warnings{server};
};

Connection::Connection(const std::string& options) {
  try {
    state_ = std::make_unique<State>(options);
  } catch (const pqxx::failure& error) {
    throw ConnectionLost(error.what());
  }
}

Connection::~Connection() = default;

Answer Connection::run(const Statement& statement) {
  state_->warnings.kept.clear();
  try {
    Text value = carry_out(state_->server, statement);
    return {std::move(value), std::move(state_->warnings.kept)};
  } catch (const pqxx::in_doubt_error&) {
    throw Refusal::unavailable(
        "the database went away during the commit, which may have succeeded");
  } catch (const pqxx::failure& error) {
    if (!state_->server.is_open()) throw ConnectionLost(error.what());
    throw ServerError(sqlstate_of(error), error.what());
  }
}

bool Connection::is_alive() const {
  // A server says nothing unasked, but for its last words.
  pollfd socket{state_->server.sock(), POLLIN, 0};
  return state_->server.is_open() && poll(&socket, 1, 0) == 0;
}

void Connection::cancel() {
  try {
    state_->server.cancel_query();
  } catch (const pqxx::failure&) {
    sever();
  }
}

void Connection::sever() { shutdown(state_->server.sock(), SHUT_RDWR); }

}  // namespace metagraph::cli::gateway
