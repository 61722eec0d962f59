#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {

void add_lineage_routes(std::vector<Route>& routes) {
  Area lineage(routes, "Lineage", "/api/atlas/v2/lineage");
  for (const auto& [path, words, start] :
       {EntityName{"/{guid}", ", by guid", path_guid()}, by_unique_attributes()}) {
    lineage.add(
        "GET", path, "Lineage" + words,
        call("lineage", {start, query_choice("direction", {"INPUT", "OUTPUT", "BOTH"}, "BOTH"),
                         query_integer("depth", 3)}));
  }
  lineage
      .add("POST", "/{guid}", "Lineage with a limit on the relations of each entity",
           call("lineage_on_demand", {path_guid(), body_value()}))
      .reading();
}

}  // namespace metagraph::cli::gateway
