// The extension's configuration parameters.
#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

namespace metagraph::pg {

/// Calls the server unguarded, so it is for _PG_init() alone.
void define_settings();

/// metagraph.tenant
std::string_view default_tenant();
/// metagraph.actor_label
std::string_view actor_label();
/// metagraph.cache_size in bytes, but at most a quarter of metagraph.max_memory
std::size_t cache_size();

std::size_t max_memory();
/// metagraph.direct_access
bool direct_access_is_enabled();
/// metagraph.worker
bool worker_is_enabled();
/// metagraph.worker_interval
std::chrono::seconds worker_interval();

}  // namespace metagraph::pg
