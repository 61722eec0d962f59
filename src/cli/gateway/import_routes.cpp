#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {

void add_import_routes(std::vector<Route>& /*routes*/) {}

}  // namespace metagraph::cli::gateway
