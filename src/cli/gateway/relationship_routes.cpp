#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {

void add_relationship_routes(std::vector<Route>& routes) {
  Area relationship(routes, "Relationships", "/api/atlas/v2/relationship");
  const Sql guid = path_guid(Code::RelationshipNotFound);
  relationship.add("POST", "", "Create a relationship",
                   call("create_relationship", {body_object()}));
  relationship.add("PUT", "", "Change a relationship",
                   call("update_relationship", {body_object()}));
  relationship.add("GET", "/guid/{guid}", "A relationship",
                   call("get_relationship", {guid, query_flag("extendedInfo")}));
  relationship
      .add("DELETE", "/guid/{guid}", "Delete a relationship", call("delete_relationship", {guid}))
      .without_content();
}

}  // namespace metagraph::cli::gateway
