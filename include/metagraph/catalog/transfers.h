// The record of exports and imports, and of the servers at their other ends.
//
// The entries are cells of system_properties, and not entities, so that an export changes nothing
// that the next one would take.
#pragma once

#include <string>
#include <vector>

#include "metagraph/catalog/export_selection.h"

namespace metagraph::catalog {

/// The limit is by role, so that nobody can push out another's.
constexpr std::size_t kMostTransfersPerRole = 1000;

struct Transfer {
  std::string_view role;
  graph::Time ended = 0;
  kcv::ChangeId change = 0;
  std::string_view entry;  ///< The caller's JSON.

  /// Made of its time and change, so it is stored nowhere.
  Guid guid() const;
};

/// In the name of the session's role.
void record_transfer(Session& session, std::string_view entry);

/// The newest first.
std::vector<Transfer> list_transfers(Session& session, Arena& arena);

/// "cluster" of "site$cluster".
std::string_view short_server_name(std::string_view full_name);

/// Makes or updates the AtlasServer entity of a replication peer. It keeps the change marker under
/// the guid of the request's first entity, or of that one's database.
void note_peer(Session& session, std::string_view full_name, const ExportRequest& request,
               std::int64_t change_marker, Arena& arena);

}  // namespace metagraph::catalog
