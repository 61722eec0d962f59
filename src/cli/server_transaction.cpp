#include "metagraph/cli/server_transaction.h"

namespace metagraph::cli {

pqxx::result execute(pqxx::transaction_base& transaction, const std::string& sql,
                     const Arguments& arguments) {
  std::vector<const char*> values;
  for (const Text& each : arguments) values.push_back(each ? each->c_str() : nullptr);
  return transaction.exec_params(sql, pqxx::prepare::make_dynamic_params(values));
}

Rows ServerTransaction::query(const std::string& sql, const Arguments& arguments) {
  const pqxx::result result = execute(work_, sql, arguments);
  Rows table;
  for (decltype(result.columns()) i = 0; i < result.columns(); ++i) {
    table.columns.emplace_back(result.column_name(i));
  }
  for (const auto& row : result) {
    std::vector<Text>& own = table.rows.emplace_back();
    for (const auto& field : row) {
      own.push_back(field.is_null() ? Text() : std::string(field.c_str(), field.size()));
    }
  }
  return table;
}

}  // namespace metagraph::cli
