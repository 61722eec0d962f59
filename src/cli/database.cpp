#include "metagraph/cli/database.h"

#include <iostream>

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/missing_extension.h"
#include "metagraph/cli/routing.h"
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
  if (sqlstate == "42501") return Exit::Denied;
  for (const char* refusal : {"0A", "21", "22", "23", "2B", "42", "54", "55", "72"}) {
    if (sqlstate.starts_with(refusal)) return Exit::Refused;
  }
  return Exit::Failure;
}

Failure failure_of(std::string_view sqlstate, std::string_view text) {
  if (lacks_extension(sqlstate, text)) {
    return {Exit::NotFound,
            "the database does not have the extension\n"
            "HINT:  Run CREATE EXTENSION metagraph in it, or name another with --db."};
  }
  constexpr std::string_view kLead = "ERROR:  ";
  text = text.substr(0, text.find("unnamed portal parameter"));  // It means nothing to a user.
  if (trimmed(text).ends_with("CONTEXT:")) text = text.substr(0, text.rfind("CONTEXT:"));
  return {exit_for(sqlstate), std::string(text.substr(text.starts_with(kLead) ? kLead.size() : 0))};
}

template <typename Work>
auto translating_errors(Work work) {
  try {
    return work();
  } catch (const pqxx::broken_connection& error) {
    throw Failure(Exit::Unreachable, error.what());
  } catch (const pqxx::insufficient_privilege& error) {  // In 6.4 it has no SQLSTATE.
    throw Refused("42501", error.what());
  } catch (const pqxx::sql_error& error) {
    throw Refused(error.sqlstate(), error.what());
  }
}

}  // namespace

Refused::Refused(std::string_view sqlstate, std::string_view text)
    : Failure(failure_of(sqlstate, text)), sqlstate_(sqlstate) {}

struct Database::Connection {
  explicit Connection(const std::string& url) : server(url) { server.set_client_encoding("UTF8"); }

  pqxx::connection server;
  NoticePrinter notices{server};
  bool has_awaited = false;
};

Database::Database(std::string url, Text tenant, Reach reach)
    : url_(std::move(url)), tenant_(std::move(tenant)), reach_(reach) {
  connect();
}

Database::~Database() = default;

void Database::connect() {
  connection_ = translating_errors([&] { return std::make_unique<Connection>(url_); });
  if (reach_ == Reach::Named) return;
  Text answer;
  transact([&](Transaction& home) { answer = home.value(kLocateTenant, {tenant_}); });
  Arena arena;
  const json::Value location = json::parse(answer.value(), arena);
  const std::string address(location["address"].text());
  if (address.empty()) return;
  tenant_ = location["tenant"].text();  // The setting may be another one there.
  try {
    connection_ = std::make_unique<Connection>(url_of_data_source(url_, address));
  } catch (const pqxx::broken_connection& error) {
    throw Failure(Exit::Unreachable,
                  cat("tenant ", in_quotes(*tenant_), " is on the data source ",
                      in_quotes(location["data_source"].text()), ": ", error.what()));
  }
}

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
  const TransactionWork run = [&](Transaction& open) { table = open.query(sql, arguments); };
  try {
    transact(run);
  } catch (const Refused& refused) {
    if (reach_ == Reach::Named || !refused.is(kTenantElsewhere)) throw;
    connect();
    transact(run);
  }
  return table;
}

Text Database::value(const std::string& sql, const Arguments& arguments) {
  return query(sql, arguments).first();
}

void Database::await_changes(std::chrono::seconds most) {
  if (std::exchange(connection_->has_awaited, true)) {
    translating_errors([&] { return connection_->server.await_notification(most.count(), 0); });
    return;
  }
  // Behind a pooler, which makes up the process id that it tells a client at the start, LISTEN
  // would stay on a session that other clients get.
  if (value("SELECT pg_backend_pid() = $1 AND NOT pg_is_in_recovery()",
            {cat(connection_->server.backendpid())}) == "t") {
    query("LISTEN metagraph");
  }
}

}  // namespace metagraph::cli
