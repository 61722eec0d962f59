// A Transaction on libpqxx, whose exceptions it lets through.
#pragma once

#include <pqxx/pqxx>

#include "metagraph/cli/transaction.h"

namespace metagraph::cli {

pqxx::result execute(pqxx::transaction_base& transaction, const std::string& sql,
                     const Arguments& arguments);

class ServerTransaction final : public Transaction, private pqxx::errorhandler {
 public:
  explicit ServerTransaction(pqxx::connection& server) : errorhandler(server), work_(server) {}

  using Transaction::query;
  Rows query(const std::string& sql, const Arguments& arguments) override;
  /// Without this it is rolled back.
  void commit() { work_.commit(); }

 private:
  bool operator()(const char* notice) noexcept override {
    return !takes_notice || !takes_notice(notice);
  }

  pqxx::work work_;
};

}  // namespace metagraph::cli
