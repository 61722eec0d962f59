#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {

void add_hook_routes(std::vector<Route>& /*routes*/) {}

}  // namespace metagraph::cli::gateway
