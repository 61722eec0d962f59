// The routes to which OpenLineage's HTTP transports post.

#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {

void add_openlineage_routes(std::vector<Route>& routes) {
  Area area(routes, "OpenLineage", "/api/v1/lineage");
  area.add("POST", "", "Apply an OpenLineage event", call("openlineage", {body_value()}))
      .taking_gzip();
  area.add("POST", "/batch", "Apply an array of OpenLineage events, all or none",
           call("openlineage", {body_array()}))
      .taking_gzip()
      .without_content();
}

}  // namespace metagraph::cli::gateway
