#include "metagraph/cli/gateway/sql.h"

#include "metagraph/base/text.h"

namespace metagraph::cli::gateway {

Sql::Sql(std::string_view pattern, const std::vector<Sql>& parts) {
  std::size_t used = 0;
  for (const char c : pattern) {
    if (c != '$') {
      text_ += c;
      continue;
    }
    const Sql& part = parts.at(used++);
    text_ += part.text_;
    readers_.insert(readers_.end(), part.readers_.begin(), part.readers_.end());
    parameters_.insert(parameters_.end(), part.parameters_.begin(), part.parameters_.end());
  }
}

Sql Sql::input(std::string_view type, Reader read, std::vector<Parameter> parameters) {
  Sql sql;
  sql.text_ = cat("$::", type);
  sql.readers_.push_back(std::move(read));
  sql.parameters_ = std::move(parameters);
  return sql;
}

std::string Sql::statement() const {
  std::string statement = "SELECT ";
  int number = 0;
  for (const char c : text_) statement += c == '$' ? cat(c, ++number) : cat(c);
  return statement;
}

Arguments Sql::arguments(const Request& request) const {
  Arguments values;
  for (const Reader& read : readers_) {
    const Text& value = values.emplace_back(read(request));
    // libpq would end the value there.
    if (value && value->find('\0') != std::string::npos) {
      throw Refusal::unreadable("the request has a zero byte; text must be UTF-8");
    }
  }
  return values;
}

Sql call(std::string_view function, std::vector<Sql> arguments) {
  std::string pattern = cat("metagraph.", function, '(');
  for (std::size_t i = 0; i < arguments.size(); ++i) pattern += "$, ";
  arguments.push_back(tenant());
  return {pattern + "tenant => $)", arguments};
}

Sql tenant() {
  return Sql::input("text", [](const Request& request) { return request.tenant; });
}

Sql csrf_token() {
  return Sql::input("text", [](const Request& request) { return request.csrf_token; });
}

Sql object_of(const std::vector<Sql>& query_parameters) {
  std::string members;
  for (const Sql& each : query_parameters) {
    members += cat(members.empty() ? "'" : ", '", each.parameters().at(0).name, "', $");
  }
  return {cat("jsonb_strip_nulls(jsonb_build_object(", members, "))"), query_parameters};
}

}  // namespace metagraph::cli::gateway
