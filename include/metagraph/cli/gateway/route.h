// A route turns a request into one SQL expression, and its value into the reply.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "metagraph/cli/gateway/sql.h"

namespace metagraph::cli::gateway {

/// `value` is that of the route's expression, or NULL if it has none.
using Responder = std::function<Reply(const Request& request, Text value)>;

/// For a route that needs several statements. It may be run again, after a conflict.
using Script = std::function<Reply(const Request& request, Transaction& transaction)>;

struct Route {
  std::string method;
  std::string path;  ///< Such as "/api/atlas/v2/entity/guid/{guid}".
  std::string summary;
  Sql sql;
  std::vector<Parameter> parameters;  ///< Those that `sql` reads, and any that `responder` does.
  std::string area;

  bool writes = true;
  bool needs_login = true;
  bool takes_gzip = false;
  bool is_at_home = false;
  std::string answer_type = "application/json";  ///< Empty if it always answers 204.
  Responder responder;  ///< Without one, the value is the reply's JSON, and NULL is 204.
  Script script;

  /// For a method other than GET: it writes nothing, and so may be run twice.
  Route& reading();
  Route& without_content();
  /// Its body may have the Content-Encoding gzip.
  Route& taking_gzip();
  /// Anyone may call it, so it has no SQL.
  Route& without_login();
  /// It is about all tenants, so it does not go to the server of one.
  Route& at_home();
  Route& answering(std::string content_type, Responder respond);
  /// In place of `sql`. `inputs` are the parts of the request that it reads.
  Route& running(std::string content_type, std::vector<Parameter> inputs, Script run);
};

/// Declares routes under one path, such as "/api/atlas/v2/entity".
class Area {
 public:
  Area(std::vector<Route>& routes, std::string name, std::string prefix)
      : routes_(routes), name_(std::move(name)), prefix_(std::move(prefix)) {}

  /// The result is valid until the next route is added.
  Route& add(const char* method, const std::string& path, const std::string& summary,
             const Sql& sql = {});

 private:
  std::vector<Route>& routes_;
  std::string name_;
  std::string prefix_;
};

void add_type_routes(std::vector<Route>& routes);
void add_entity_routes(std::vector<Route>& routes);
void add_relationship_routes(std::vector<Route>& routes);
void add_search_routes(std::vector<Route>& routes);
void add_glossary_routes(std::vector<Route>& routes);
void add_spreadsheet_routes(std::vector<Route>& routes);
void add_admin_routes(std::vector<Route>& routes);
void add_audit_routes(std::vector<Route>& routes);
void add_background_routes(std::vector<Route>& routes);
void add_import_routes(std::vector<Route>& routes);
void add_export_routes(std::vector<Route>& routes);
void add_hook_routes(std::vector<Route>& routes);
void add_openlineage_routes(std::vector<Route>& routes);
void add_lineage_routes(std::vector<Route>& routes);
void add_app_files(std::vector<Route>& routes);
void add_app_routes(std::vector<Route>& routes);

/// The routes of all the functions above.
std::vector<Route> catalog_routes();

/// The two ways in which a path names an entity: the end of the path, and the entity's guid.
struct EntityName {
  std::string path;
  std::string words;  ///< To end a summary with.
  Sql guid;
};
EntityName by_guid();
EntityName by_unique_attributes();

}  // namespace metagraph::cli::gateway
