// The extension's configuration parameters.
#pragma once

#include <string_view>

namespace metagraph::pg {

/// Calls the server unguarded, so it is for _PG_init() alone.
void define_settings();

/// metagraph.tenant
std::string_view default_tenant();

}  // namespace metagraph::pg
