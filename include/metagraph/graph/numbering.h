// Puts committed changes in one gapless order.
//
// Change ids are drawn before commit, so they have gaps and become visible out of order. A change
// is therefore pending until a batch gives each of its events a position. The functions that write
// need the log to themselves among numberers, and a snapshot taken since; writers may go on.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "metagraph/graph/change_log.h"

namespace metagraph::graph {

/// Numbers the events of a tenant, from 1.
using Position = std::int64_t;

struct Summary {
  kcv::ChangeId id = 0;
  std::int64_t events = 0;
  Time began = 0;
};

/// The last position of a change or page, and the time of the batch that gave it. Each batch is
/// later than the one before.
struct Mark {
  Position position = 0;
  Time at = 0;

  bool operator==(const Mark&) const = default;
};

/// The log holds the positions after `dropped`, up to `last`.
struct Bounds {
  Mark dropped;
  Mark last;
};

Bounds read_bounds(kcv::Store& store);

/// The cell that makes a change pending.
kcv::Entry pending_entry(const Summary& change, Arena& arena);

/// Returns false to stop.
using SummaryVisitor = std::function<bool(const Summary&)>;

/// In order of their ids.
void scan_pending(kcv::Store& store, const SummaryVisitor& visit);

/// Visits, in order, the changes that have a position after `after`. Returns false to stop.
void scan_numbered(kcv::Store& store, Position after,
                   const std::function<bool(const Summary&, const Mark&)>& visit);

/// The last position that was given before `time`, or else `bounds.dropped`.
Position last_position_before(kcv::Store& store, const Bounds& bounds, Time time);

/// Neither is set for a change that has been dropped, or was never logged.
struct Standing {
  bool pending = false;
  std::optional<Mark> numbered;
};

std::vector<Standing> read_standings(kcv::Store& store, std::span<const kcv::ChangeId> ids);

/// Numbers in one batch, at `now`, all the pending changes that `is_committed` accepts. Returns
/// how many.
std::int64_t number_pending(kcv::Store& store, Time now,
                            const std::function<bool(kcv::ChangeId)>& is_committed);

/// Whether drop_oldest() would drop anything.
bool has_numbered_before(kcv::Store& store, Time time);

/// Drops the oldest few hundred of the changes that were numbered before `time`, and returns how
/// many. The shard map must hold still.
std::int64_t drop_oldest(kcv::Store& store, Time time);

}  // namespace metagraph::graph
