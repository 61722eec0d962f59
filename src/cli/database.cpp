#include "metagraph/cli/database.h"

#include <iostream>

#include "metagraph/base/text.h"
#include "metagraph/cli/failure.h"
#include "metagraph/cli/missing_extension.h"
#include "metagraph/cli/server_transaction.h"

namespace metagraph::cli {
namespace {

class NoticePrinter final : public pqxx::errorhandler {
 public:
  explicit NoticePrinter(pqxx::connection& connection) : errorhandler(connection) {}

  bool operator()(const char* message) noexcept override {
    std::cerr << message;
    return true;
  }
};

Exit exit_for(std::string_view sqlstate) {
  if (sqlstate == "P0002" || sqlstate == "42704") return Exit::NotFound;
  for (const char* refusal : {"0A", "21", "22", "23", "2B", "42", "54", "55", "72"}) {
    if (sqlstate.starts_with(refusal)) return Exit::Refused;
  }
  return Exit::Failure;
}

std::string text_of(const std::exception& error) {
  constexpr std::string_view kLead = "ERROR:  ";
  std::string_view text = error.what();
  text = text.substr(0, text.find("unnamed portal parameter"));  // It means nothing to a user.
  if (trimmed(text).ends_with("CONTEXT:")) text = text.substr(0, text.rfind("CONTEXT:"));
  return std::string(text.substr(text.starts_with(kLead) ? kLead.size() : 0));
}

template <typename Work>
auto translating_errors(Work work) {
  try {
    return work();
  } catch (const pqxx::broken_connection& error) {
    throw Failure(Exit::Unreachable, error.what());
  } catch (const pqxx::insufficient_privilege& error) {  // In 6.4 it has no SQLSTATE.
    throw Failure(Exit::Denied, text_of(error));
  } catch (const pqxx::sql_error& error) {
    if (lacks_extension(error.sqlstate(), error.what())) {
      throw Failure(Exit::NotFound,
                    "the database does not have the extension\n"
                    "HINT:  Run CREATE EXTENSION metagraph in it, or name another with --db.");
    }
    throw Failure(exit_for(error.sqlstate()), text_of(error));
  }
}

}  // namespace

struct Database::Connection {
  explicit Connection(const std::string& url) : server(url) { server.set_client_encoding("UTF8"); }

  pqxx::connection server;
  NoticePrinter notices{server};
};

Database::Database(const std::string& url, Text tenant)
    : connection_(translating_errors([&] { return std::make_unique<Connection>(url); })),
      tenant_(std::move(tenant)) {}

Database::~Database() = default;

void Database::transact(const TransactionWork& work) {
  translating_errors([&] {
    ServerTransaction transaction(connection_->server);
    // For this transaction alone, in case a pooler is in between.
    if (tenant_) transaction.query("SELECT set_config('metagraph.tenant', $1, true)", {tenant_});
    work(transaction);
    transaction.commit();
  });
}

Rows Database::query(const std::string& sql, const Arguments& arguments) {
  Rows table;
  transact([&](Transaction& transaction) { table = transaction.query(sql, arguments); });
  return table;
}

Text Database::value(const std::string& sql, const Arguments& arguments) {
  return query(sql, arguments).first();
}

bool Database::owns_session() {
  // A pooler makes up the process id that it tells a client at the start.
  return value("SELECT pg_backend_pid()") == cat(connection_->server.backendpid());
}

void Database::await_notification(std::chrono::seconds most) {
  translating_errors([&] { return connection_->server.await_notification(most.count(), 0); });
}

}  // namespace metagraph::cli
