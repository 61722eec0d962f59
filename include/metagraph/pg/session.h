// Opens a tenant for the length of a call.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "metagraph/catalog/configuration.h"
#include "metagraph/catalog/mutations.h"
#include "metagraph/catalog/session.h"
#include "metagraph/pg/table_store.h"
#include "metagraph/pg/tenant.h"

namespace metagraph::pg {

enum class Purpose : std::uint8_t {
  Read,         ///< Under the calling statement's snapshot.
  KeepBooks,    ///< Writes only to the stores that are not sharded, and so holds up nobody.
  Write,        ///< Alongside other writers. The work may be begun again until it has written.
  ChangeTypes,  ///< After all other writers have finished, and seeing what they wrote.
};

/// A session, as the functions that look after the tables themselves need it.
class TableSession : public catalog::Session {
 public:
  TableStore& store() override = 0;
  virtual const Tenant& tenant() const = 0;
  virtual const kcv::ShardMap& shard_map() const = 0;
  virtual std::string_view types_version() const = 0;
  /// After taking a lock: moves to the snapshot that a new statement would get.
  virtual void refresh() = 0;
  /// Records get `user` as creator or updater. The log still names the role, and has `user` as its
  /// label unless one is set.
  virtual void act_for(std::string_view user) = 0;
};

using SessionWork = std::function<void(TableSession&)>;

/// Checks the caller's level, if one is needed, and runs `work` as the tenant's owner. `work` must
/// not run SQL that the caller supplied.
void with_session(const std::string& tenant, Purpose purpose, std::optional<Level> level,
                  const SessionWork& work);

inline void reading(const std::string& tenant, const SessionWork& work) {
  with_session(tenant, Purpose::Read, Level::Read, work);
}
inline void writing(const std::string& tenant, const SessionWork& work) {
  with_session(tenant, Purpose::Write, Level::Write, work);
}

/// Has the worker look at the tenant once the transaction commits. Drawing a change id does too.
void call_worker(const Tenant& tenant);

/// Writes the configuration that with_session() needs into a tenant's new, empty tables.
void configure_tenant(const TenantNames& names, int shards);
/// What a tenant's own tables say, whether or not it is listed. It runs as the current role.
int configured_shards(const TenantNames& names);

/// Tells the caller, in a WARNING each, what was not stored.
void warn_of(const catalog::Omissions& omissions);

}  // namespace metagraph::pg
