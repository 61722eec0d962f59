// Opens a tenant for the length of a call.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "metagraph/catalog/mutations.h"
#include "metagraph/catalog/session.h"
#include "metagraph/pg/tenant.h"

namespace metagraph::pg {

enum class Purpose : std::uint8_t {
  Read,         ///< Under the calling statement's snapshot.
  Write,        ///< Alongside other writers.
  ChangeTypes,  ///< After all other writers have finished, and seeing what they wrote.
};

using SessionWork = std::function<void(catalog::Session&)>;

/// Checks the caller's level, and runs `work` as the tenant's owner. `work` must not run SQL that
/// the caller supplied.
void with_session(const std::string& tenant, Purpose purpose, Level level, const SessionWork& work);

inline void reading(const std::string& tenant, const SessionWork& work) {
  with_session(tenant, Purpose::Read, Level::Read, work);
}
inline void writing(const std::string& tenant, const SessionWork& work) {
  with_session(tenant, Purpose::Write, Level::Write, work);
}

/// Writes the configuration that with_session() needs into a tenant's new, empty tables.
void configure_tenant(const TenantNames& names, int shards);
/// What a tenant's own tables say, whether or not it is listed. It runs as the current role.
int configured_shards(const TenantNames& names);

/// Tells the caller, in a WARNING each, what was not stored.
void warn_of(const catalog::Omissions& omissions);

/// Calls the server unguarded, so it is for _PG_init() alone.
void watch_transactions();

}  // namespace metagraph::pg
