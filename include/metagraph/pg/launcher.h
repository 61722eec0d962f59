// The process that, when the library is preloaded, sends a worker to each database now and then.
#pragma once

namespace metagraph::pg {

/// Calls the server unguarded, so it is for _PG_init() alone.
void register_launcher();

}  // namespace metagraph::pg
