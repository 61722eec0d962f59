#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {
namespace {

// In a URL, a negative number is no mistake: it asks for the default.
Sql count(const char* name) { return {"greatest($, 0)", {query_integer(name)}}; }

Sql paged(const char* function, std::vector<Sql> parameters) {
  parameters.insert(parameters.end(), {count("limit"), count("offset")});
  return call(function, {object_of(parameters)});
}

Sql sorted(const char* function, std::vector<Sql> parameters) {
  parameters.insert(parameters.end(),
                    {query_text("sortBy"), query_choice("sortOrder", {"ASCENDING", "DESCENDING"})});
  return paged(function, std::move(parameters));
}

Sql suggestions() {
  const Sql prefix = query_text("prefixString");
  const Sql field = query_text("fieldName");
  return {"$ || jsonb_build_object('suggestions', ARRAY(SELECT suggestion FROM $))",
          {object_of({prefix, field}), call("suggest", {Sql("coalesce($, '')", {prefix}), field})}};
}

void add_saved_search_routes(Area& search) {
  const Sql name = path_text("name");
  const Sql guid = path_guid();
  const Sql user = query_text("user");
  search.add("POST", "/saved", "Save a search", call("create_saved_search", {body_object()}));
  search.add("PUT", "/saved", "Replace a saved search",
             call("update_saved_search", {body_object()}));
  search.add("GET", "/saved", "Your saved searches", call("get_saved_searches", {user}));
  // OpenAPI allows one name for a place in a path, though DELETE has a guid there.
  search.add("GET", "/saved/{name}", "A saved search",
             call("get_saved_search", {name, "NULL", user}));
  search
      .add("DELETE", "/saved/{name}", "Delete the saved search with this guid",
           call("delete_saved_search", {"NULL", path_guid(Code::EntityNotFound, "name")}))
      .without_content();
  search.add("GET", "/saved/execute/{name}", "Run a saved search, by name",
             call("run_saved_search", {name, "NULL", user}));
  search.add("GET", "/saved/execute/guid/{guid}", "Run a saved search, by guid",
             call("run_saved_search", {"NULL", guid}));
}

}  // namespace

void add_search_routes(std::vector<Route>& routes) {
  Area search(routes, "Search", "/api/atlas/v2/search");
  const Sql query = search_text("query");
  const Sql type = query_text("typeName");
  const Sql tag = query_text("classification");
  const Sql marker = query_text("marker");
  const Sql active = query_flag("excludeDeletedEntities");

  search.add("GET", "/basic", "Basic search",
             sorted("basic_search", {query, type, tag, active, marker}));
  search.add("POST", "/basic", "Basic search, with filters", call("basic_search", {body_object()}))
      .reading();
  search.add("GET", "/quick", "Search with counts", sorted("quick_search", {query, type, active}));
  search
      .add("POST", "/quick", "Search with counts and filters",
           call("quick_search", {body_object()}))
      .reading();
  search.add("GET", "/dsl", "Search by the DSL", paged("dsl_search", {query, type, tag}));
  search.add("GET", "/fulltext", "Search with scores", paged("full_text_search", {query, active}));
  search.add(
      "GET", "/attribute", "Search by the start of a value",
      paged("attribute_search", {type, query_text("attrName"), query_text("attrValuePrefix")}));
  search.add("GET", "/suggestions", "Words that start with a prefix", suggestions());
  search.add(
      "GET", "/relationship", "The entities that an attribute leads to",
      sorted("related_search",
             {query_text("guid"), query_text("relation"), query_texts("attributes"), active,
              query_flag("includeClassificationAttributes"), query_flag("disableDefaultSorting")}));
  search.add("GET", "/relations", "Relationships of a type",
             sorted("relationship_search", {query_text("relationshipName"), marker}));
  search
      .add("POST", "/relations", "Relationships of a type, with filters",
           call("relationship_search", {body_object()}))
      .reading();
  add_saved_search_routes(search);
}

}  // namespace metagraph::cli::gateway
