// Makes the catalog match a crawl, removing only what the same source wrote before.
//
// The rows are loaded first, with the merge of sync_merge.h. Then comes the sweep of sync_sweep.h.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "metagraph/catalog/loader.h"
#include "metagraph/catalog/provenance.h"

namespace metagraph::catalog {

struct SyncOptions {
  Scope scope;
  /// The share of the scope's entities, in per cent, that may be deleted or released.
  double max_delete_pct = 0;
};

/// Throws Code::InvalidParameters. An absent `scope` means the whole source.
SyncOptions sync_options(std::string_view source, std::optional<std::string_view> scope,
                         double max_delete_pct);

constexpr std::size_t kMaxReportedOwners = 1000;

struct SyncReport {
  LoadReport load;            ///< Its `deleted` counts the entities that the sweep deleted.
  std::int64_t restored = 0;  ///< Among the updated.
  std::int64_t released = 0;
  std::int64_t removed_values = 0;
  std::int64_t removed_edges = 0;
  /// Entities that were not sent, but stay because they own something that does.
  std::int64_t kept_count = 0;
  std::vector<Guid> kept;               ///< The first kMaxReportedOwners.
  std::optional<kcv::ChangeId> change;  ///< The first, if anything was written.
};

/// No other sync of the source may run meanwhile. If it throws, as with Code::TooManyDeletions, the
/// caller must undo what it has written.
SyncReport sync(LoadSource& source, const SyncOptions& options, Omissions& omissions);

}  // namespace metagraph::catalog
