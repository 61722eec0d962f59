#include "metagraph/base/text.h"
#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {

void add_type_routes(std::vector<Route>& routes) {
  Area types(routes, "Types", "/api/atlas/v2/types");
  const Sql filter =
      object_of({query_text("type"), query_text("name"), query_text("notname"),
                 query_text("supertype"), query_text("notsupertype"), query_text("servicetype"),
                 query_text("notservicetype"), query_flag("excludeInternalTypesAndReferences")});
  types.add("GET", "/typedefs", "Definitions", call("get_types", {filter}));
  types.add("GET", "/typedefs/headers", "Names and guids", call("get_type_headers", {filter}));
  types.add("POST", "/typedefs", "Create types", call("create_types", {body_object()}));
  types.add("PUT", "/typedefs", "Replace definitions", call("update_types", {body_object()}));
  types.add("DELETE", "/typedefs", "Delete types", call("delete_types", {body_object()}))
      .without_content();
  types
      .add("DELETE", "/typedef/name/{name}", "Delete a type",
           call("delete_types", {Sql("to_jsonb($)", {path_text("name")})}))
      .without_content();

  for (const auto& [kind, category] : {std::pair("typedef", "NULL"),
                                       {"enumdef", "'ENUM'"},
                                       {"structdef", "'STRUCT'"},
                                       {"classificationdef", "'CLASSIFICATION'"},
                                       {"entitydef", "'ENTITY'"},
                                       {"relationshipdef", "'RELATIONSHIP'"},
                                       {"businessmetadatadef", "'BUSINESS_METADATA'"}}) {
    types.add("GET", cat('/', kind, "/name/{name}"), "A definition, by name",
              call("get_definition", {path_text("name"), "NULL", category}));
    types.add("GET", cat('/', kind, "/guid/{guid}"), "A definition, by guid",
              call("get_definition", {"NULL", path_guid(Code::TypeGuidNotFound), category}));
  }
}

}  // namespace metagraph::cli::gateway
