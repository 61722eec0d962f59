#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {

void add_lineage_on_demand_routes(std::vector<Route>& routes) {
  Area(routes, "Lineage", "/api/atlas/v2/lineage")
      .add("POST", "/{guid}", "Lineage with a limit on the relations of each entity",
           call("lineage_on_demand", {path_guid(), body_value()}))
      .reading();
}

}  // namespace metagraph::cli::gateway
