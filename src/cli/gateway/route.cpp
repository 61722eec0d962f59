#include "metagraph/cli/gateway/route.h"

#include "metagraph/cli/gateway/inputs.h"

namespace metagraph::cli::gateway {

Route& Route::reading() {
  writes = false;
  return *this;
}

Route& Route::without_content() {
  return answering("", [](const Request&, const Text&) { return Reply(); });
}

Route& Route::taking_gzip() {
  takes_gzip = true;
  return *this;
}

Route& Route::without_login() {
  needs_login = false;
  return *this;
}

Route& Route::at_home() {
  is_at_home = true;
  return *this;
}

Route& Route::answering(std::string content_type, Responder respond) {
  answer_type = std::move(content_type);
  responder = std::move(respond);
  return *this;
}

Route& Route::running(std::string content_type, std::vector<Parameter> inputs, Script run) {
  sql = {"set_config('metagraph.tenant', $, true)", {tenant()}};
  answer_type = std::move(content_type);
  parameters = std::move(inputs);
  script = std::move(run);
  return *this;
}

Route& Area::add(const char* method, const std::string& path, const std::string& summary,
                 const Sql& sql) {
  Route& route = routes_.emplace_back();
  route.method = method;
  route.path = prefix_ + path;
  route.summary = summary;
  route.sql = sql;
  route.parameters = sql.parameters();
  route.area = name_;
  route.writes = route.method != "GET";
  return route;
}

std::vector<Route> catalog_routes() {
  std::vector<Route> routes;
  add_type_routes(routes);
  add_entity_routes(routes);
  add_relationship_routes(routes);
  add_search_routes(routes);
  add_glossary_routes(routes);
  add_spreadsheet_routes(routes);
  add_admin_routes(routes);
  add_audit_routes(routes);
  add_import_routes(routes);
  add_export_routes(routes);
  add_hook_routes(routes);
  add_openlineage_routes(routes);
  add_background_routes(routes);
  add_lineage_routes(routes);
  add_app_files(routes);
  add_app_routes(routes);
  return routes;
}

EntityName by_guid() { return {"/guid/{guid}", ", by guid", path_guid()}; }

EntityName by_unique_attributes() {
  return {"/uniqueAttribute/type/{typeName}", ", by unique attributes",
          call("ref_unique", {path_text("typeName"), unique_attributes()})};
}

}  // namespace metagraph::cli::gateway
