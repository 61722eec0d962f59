// Opens a tenant for the length of a call.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "metagraph/catalog/configuration.h"
#include "metagraph/catalog/session.h"
#include "metagraph/pg/policy_roles.h"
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
  /// Its store as tables. No policy screens them.
  virtual TableStore& tables() = 0;
  virtual Policies policies() = 0;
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

/// What the caller must have before a session begins.
struct Need {
  Need(Level least) : level(least) {}  // NOLINT(google-explicit-constructor)
  /// The lowest level that gives one of them, or the level to read and a policy that grants one.
  /// Policies may also take away one that is held on the tenant. The others are checked at each
  /// use.
  Need(catalog::Privileges any_of);  // NOLINT(google-explicit-constructor)

  Level level;
  catalog::Privileges privileges;
};

/// Checks the caller's rights, and runs `work` as the tenant's owner. `work` must not run SQL that
/// the caller supplied. Policies apply unless there is no `need`, or the caller is an
/// administrator.
void with_session(const std::string& tenant, Purpose purpose, std::optional<Need> need,
                  const SessionWork& work);

/// Whether some `work` is running, so that any statement is one of ours.
bool is_in_session();

inline void reading(const std::string& tenant, const SessionWork& work) {
  with_session(tenant, Purpose::Read, Level::Read, work);
}
inline void writing(const std::string& tenant, const SessionWork& work) {
  with_session(tenant, Purpose::Write, catalog::kEditing, work);
}

/// Has the worker look at the tenant once the transaction commits. Drawing a change id does too.
void call_worker(const Tenant& tenant);

}  // namespace metagraph::pg
