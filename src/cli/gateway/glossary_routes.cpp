#include <array>

#include "metagraph/base/text.h"
#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {
namespace {

Sql literal(std::string_view text) { return {cat('\'', text, '\''), {}}; }

Sql page_of(std::string_view list, const Sql& guid) {
  return call("glossary_list",
              {literal(list), guid, query_integer("limit", -1), query_integer("offset", 0),
               query_choice("sort", {"ASC", "DESC"}, "ASC")});
}

void add_object_routes(Area& glossary, const char* kind, const std::string& path) {
  const Sql guid = path_guid();
  const std::string one = path + "/{guid}";
  glossary.add("POST", path, cat("Create a ", kind),
               call("glossary_create", {literal(kind), body_object()}));
  glossary.add("GET", one, cat("A ", kind), call("glossary_get", {literal(kind), guid}));
  glossary.add("PUT", one, cat("Replace a ", kind),
               call("glossary_update", {literal(kind), guid, body_object()}));
  glossary.add("PUT", one + "/partial", cat("Change some texts of a ", kind),
               call("glossary_update", {literal(kind), guid, body_object(), "partial => true"}));
  glossary
      .add("DELETE", one, cat("Delete a ", kind), call("glossary_delete", {literal(kind), guid}))
      .without_content();
}

}  // namespace

void add_glossary_routes(std::vector<Route>& routes) {
  Area glossary(routes, "Glossary", "/api/atlas/v2/glossary");
  const Sql guid = path_guid();
  add_object_routes(glossary, "glossary", "");
  add_object_routes(glossary, "term", "/term");
  add_object_routes(glossary, "category", "/category");
  glossary.add("POST", "/terms", "Create terms", call("glossary_create", {"'term'", body_array()}));
  glossary.add("POST", "/categories", "Create categories",
               call("glossary_create", {"'category'", body_array()}));

  glossary.add("GET", "", "Glossaries", page_of("glossaries", "NULL"));
  glossary.add("GET", "/{guid}/detailed", "A glossary with all that is in it",
               call("glossary_get", {"'glossary'", guid, "detailed => true"}));
  const std::string assigned = "/terms/{guid}/assignedEntities";
  for (const auto& [path, summary, list] :
       {std::array{"/{guid}/terms", "A glossary's terms", "terms"},
        {"/{guid}/terms/headers", "Their headers", "terms/headers"},
        {"/{guid}/categories", "A glossary's categories", "categories"},
        {"/{guid}/categories/headers", "Their headers", "categories/headers"},
        {"/category/{guid}/terms", "A category's terms", "category/terms"},
        {"/category/{guid}/related", "A category's parent and children", "category/related"},
        {"/terms/{guid}/related", "Related terms", "terms/related"},
        {assigned.c_str(), "The entities that have a term", "terms/assignedEntities"}}) {
    glossary.add("GET", path, summary, page_of(list, guid));
  }

  glossary.add("POST", assigned, "Assign a term", call("glossary_assign", {guid, body_array()}))
      .without_content();
  for (const char* method : {"PUT", "DELETE"}) {
    glossary
        .add(method, assigned, "Unassign a term", call("glossary_unassign", {guid, body_array()}))
        .without_content();
  }
}

}  // namespace metagraph::cli::gateway
