#include "metagraph/cli/gateway/openapi.h"

#include <nlohmann/json.hpp>

#include "metagraph/base/ascii.h"

namespace metagraph::cli::gateway {
namespace {

using Json = nlohmann::ordered_json;
using In = Parameter::In;

constexpr const char* kFrame = R"({
  "openapi": "3.0.3",
  "info": {
    "title": "metagraph",
    "description": "Apache Atlas's REST API. Bodies are Atlas's v2 JSON. Every path also works after /tenant/NAME."
  },
  "security": [{"basic": []}, {"apiKey": []}, {"session": []}],
  "components": {
    "securitySchemes": {
      "basic": {"type": "http", "scheme": "basic", "description": "A PostgreSQL role."},
      "apiKey": {"type": "http", "scheme": "bearer", "bearerFormat": "ROLE:PASSWORD"},
      "session": {"type": "apiKey", "in": "cookie", "name": "ATLASSESSIONID"}
    },
    "parameters": {
      "tenant": {"name": "X-Metagraph-Tenant", "in": "header", "schema": {"type": "string"}}
    },
    "responses": {
      "error": {
        "description": "An error.",
        "content": {"application/json": {"schema": {"type": "object", "properties": {
          "errorCode": {"type": "string"},
          "errorMessage": {"type": "string"},
          "errorHint": {"type": "string"}
        }}}}
      }
    }
  }
})";

void add_parameter(Json& operation, const Parameter& parameter) {
  const Json schema = Json::parse(parameter.schema);
  if (parameter.in == In::Body) {
    operation["requestBody"]["content"]["application/json"]["schema"] = schema;
  } else if (parameter.in == In::Form) {
    const bool is_file = schema.contains("format");
    Json& form = operation["requestBody"]["content"]
                          [is_file ? "multipart/form-data" : "application/x-www-form-urlencoded"];
    form["schema"]["type"] = "object";
    form["schema"]["properties"][parameter.name] = schema;
  } else {
    const Json described{{"name", parameter.name},
                         {"in", parameter.in == In::Path ? "path" : "query"},
                         {"required", parameter.in == In::Path},
                         {"schema", schema}};
    Json& list = operation["parameters"];
    if (std::find(list.begin(), list.end(), described) == list.end()) list.push_back(described);
  }
}

Json operation_of(const Route& route) {
  Json operation{{"tags", Json::array({route.area})}, {"summary", route.summary}};
  for (const Parameter& parameter : route.parameters) add_parameter(operation, parameter);
  if (route.needs_login) {
    operation["parameters"].push_back({{"$ref", "#/components/parameters/tenant"}});
  } else {
    operation["security"] = Json::array();
  }
  Json& responses = operation["responses"];
  if (!route.answer_type.empty()) {
    responses["200"]["description"] = "Success.";
    responses["200"]["content"][route.answer_type] = Json::object();
  }
  responses["204"]["description"] = "Success, with nothing to return.";
  responses["default"]["$ref"] = "#/components/responses/error";
  return operation;
}

}  // namespace

std::string openapi_document(const Router& router) {
  Json document = Json::parse(kFrame);
  document["info"]["version"] = METAGRAPH_VERSION;
  for (const Router::Entry& entry : router.entries()) {
    std::string method = entry.route.method;
    for (char& c : method) c = ascii::to_lower(c);
    document["paths"][entry.route.path][method] = operation_of(entry.route);
  }
  return document.dump(1);
}

}  // namespace metagraph::cli::gateway
