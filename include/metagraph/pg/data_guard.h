// Enforces policies on data wherever the server checks a statement's privileges.
//
// A connection remembers the bans of the relations that it has read. It forgets them when the
// server's own invalidation messages, which reach standbys too, tell of DDL or of
// announce_change().
#pragma once

namespace metagraph::pg {

/// Calls the server unguarded, so it is for _PG_init() alone, and only when preloading.
void guard_data();

/// Whether guard_data() has been called.
bool is_guarding_data();

}  // namespace metagraph::pg
