// SQL expressions whose parameters come from a request. A client's text is only ever a parameter.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/cli/gateway/http.h"

namespace metagraph::cli::gateway {

/// A part of a request that is read, as the OpenAPI document tells of it.
struct Parameter {
  enum class In : std::uint8_t { Path, Query, Body, Form };

  In in = In::Query;
  std::string name;
  std::string schema;  ///< JSON Schema.
};

/// Makes a parameter's value, or throws Refusal.
using Reader = std::function<Text(const Request&)>;

class Sql {
 public:
  Sql() = default;
  /// Each `$` of `pattern` stands for the next of `parts`.
  Sql(std::string_view pattern, const std::vector<Sql>& parts);
  Sql(const char* text) : Sql(text, {}) {}  // NOLINT(google-explicit-constructor)
  /// A parameter of the SQL type `type`.
  static Sql input(std::string_view type, Reader read, std::vector<Parameter> parameters = {});

  bool empty() const { return text_.empty(); }
  const std::vector<Parameter>& parameters() const { return parameters_; }
  /// A SELECT of the expression, with $1, $2 and so on.
  std::string statement() const;
  /// Throws Refusal.
  Arguments arguments(const Request& request) const;

 private:
  std::string text_;
  std::vector<Reader> readers_;
  std::vector<Parameter> parameters_;
};

/// A function of the schema metagraph, in the request's tenant.
Sql call(std::string_view function, std::vector<Sql> arguments = {});

/// The tenant that the request names, or else the role's own.
Sql tenant();

/// That of the request's session.
Sql csrf_token();

/// A jsonb object with a member for each query parameter, under its name. NULLs are left out.
Sql object_of(const std::vector<Sql>& query_parameters);

}  // namespace metagraph::cli::gateway
