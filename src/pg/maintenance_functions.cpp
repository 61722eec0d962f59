// The SQL functions that give the worker its orders, do its work, and show how it stands.

#include "metagraph/base/text.h"
#include "metagraph/catalog/upkeep.h"
#include "metagraph/graph/numbering.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/maintenance.h"
#include "metagraph/pg/placement.h"
#include "metagraph/pg/tenant_map.h"
#include "metagraph/pg/tenant_schema.h"
#include "metagraph/pg/tracking_backlog.h"
#include "metagraph/pg/transaction.h"
#include "metagraph/pg/worker_board.h"

namespace metagraph::pg {
namespace {

using catalog::Upkeep;

constexpr std::int64_t kLeastSplitSize = std::int64_t{1} << 20U;

void give_order(Call& call, const SessionWork& order) {
  with_session(call.tenant(), Purpose::KeepBooks, Level::Admin, [&](TableSession& session) {
    order(session);
    call_worker(session.tenant());
  });
}

std::string lack_of_index(const std::string& tenant) {
  return cat("a table of tenant ", in_quotes(tenant), " has no index");
}

void require_indexes(const std::string& tenant) {
  if (has_all_indexes(TenantNames(tenant))) return;
  throw Error(Code::TenantIncomplete, lack_of_index(tenant),
              "If it is being restored, wait for that to finish.");
}

struct Status {
  std::int64_t pending = 0;
  std::optional<Instant> oldest_pending;
  graph::Bounds bounds;
  std::optional<Duration> retention;
  std::optional<std::int64_t> split_size;
  int shards = 0;
  std::optional<int> target_shards;  // While it is not reached.
  int next_shards = 0;
  std::optional<double> progress;
  bool paused = false;
  bool is_passed_over = false;  // It has work, but lacks an index.
};

Status read_status(TableSession& session) {
  Status status{.bounds = graph::read_bounds(session.store())};
  graph::scan_pending(session.store(), [&](const graph::Summary& change) {
    if (status.pending++ == 0) status.oldest_pending = Instant{change.began};
    return true;
  });
  const Upkeep upkeep(session.store());
  if (upkeep[Upkeep::Retention]) status.retention = Duration{*upkeep[Upkeep::Retention]};
  status.split_size = upkeep[Upkeep::SplitSize];

  const kcv::ShardMap& map = session.shard_map();
  const auto target = static_cast<int>(upkeep[Upkeep::TargetShards].value_or(map.next_count));
  status.shards = map.count;
  status.next_shards = map.is_moving() ? map.next_count : target;
  if (status.next_shards != map.count) {
    status.target_shards = target;
    status.paused = upkeep[Upkeep::PausedByWriter].has_value();
    const auto visited = static_cast<double>(upkeep[Upkeep::CellsVisited].value_or(0));
    const auto total = static_cast<double>(upkeep[Upkeep::CellsToVisit].value_or(0));
    status.progress = map.is_moving() ? std::min(visited / std::max(total, 1.0), 0.99) : 0;
  }
  const TenantNames& names = session.tenant().names;
  // Only a turn that succeeds clears an error.
  if (status.pending > 0 || status.target_shards || needs_trimming(session, upkeep) ||
      has_last_error(names.tenant())) {
    status.is_passed_over = !has_all_indexes(names);
    call_worker(session.tenant());
  }
  return status;
}

std::optional<Instant> time_of(const graph::Mark& mark) {
  return mark.position > 0 ? std::optional(Instant{mark.at}) : std::nullopt;
}

}  // namespace

METAGRAPH_FUNCTION(reshard) {
  await_move(call.tenant(), Level::Admin);
  give_order(call, [&](TableSession& session) {
    kcv::check_shard_count(call.integer(0));
    set_target_shards(session, call.integer(0));
  });
}

METAGRAPH_FUNCTION(set_split_size) {
  give_order(call, [&](TableSession& session) {
    const auto bytes = call.optional(&Call::bigint, 0);
    if (bytes && *bytes < kLeastSplitSize) {
      throw Error(Code::InvalidParameters,
                  cat("a split size of ", *bytes, " bytes is less than the least, 1 MB"),
                  "Pass pg_size_bytes('10 GB'), say, or NULL to split only on request.");
    }
    Upkeep(session.store()).set(Upkeep::SplitSize, bytes);
  });
}

METAGRAPH_FUNCTION(set_retention) {
  give_order(call, [&](TableSession& session) {
    const auto keep = call.is_null(0) ? std::nullopt : std::optional(call.duration(0).us);
    if (keep && *keep < 0) throw Error(Code::InvalidParameters, "the retention is negative");
    Upkeep(session.store()).set(Upkeep::Retention, keep);
  });
}

METAGRAPH_FUNCTION(maintain) {
  const std::string tenant = call.tenant();
  const std::int64_t most_cells = call.limit(0, "max_cells");
  with_session(tenant, Purpose::KeepBooks, Level::Admin, [](TableSession&) {});
  if (IsolationUsesXactSnapshot()) {
    throw Error(Code::NeedsReadCommitted, "maintain() must see what others commit while it runs",
                "Call it in a transaction at the isolation level READ COMMITTED.");
  }
  require_indexes(tenant);

  const bool is_behind = !try_to_catch_up(tenant);
  const Numbered numbered = number_changes(tenant);
  std::int64_t dropped = 0;
  for (bool more = numbered.needs_trimming; more;) {
    const std::int64_t some = trim_history(tenant);
    dropped += some;
    more = some > 0;
  }
  MoversFence fence;
  Moved total{.has_more = numbered.needs_resharding};
  while (total.has_more && !total.paused && total.cells_visited < most_cells) {
    const Moved step =
        reshard_step(tenant, std::min(kCellsPerStep, most_cells - total.cells_visited), fence);
    total = {total.cells_visited + step.cells_visited, total.cells_moved + step.cells_moved,
             step.paused, step.has_more};
  }
  if (numbered.changes > 0) merge_pending_words(tenant);
  set_last_error(tenant, std::nullopt);
  call.add_row({numbered.changes, dropped, total.cells_moved, total.has_more || is_behind});
}

METAGRAPH_FUNCTION(tenant_status) {
  Status status;
  std::optional<std::string> problem;
  try {
    // A view calls this for every tenant, and must neither fail with one nor keep all their locks.
    in_subtransaction([&] {
      reading(call.tenant(), [&](TableSession& session) { status = read_status(session); });
      return false;
    });
  } catch (const Error& error) {
    if (error.code() == Code::AccessDenied || !is_listed(call.tenant())) throw;
    problem = error.message();
  } catch (const ServerError& error) {
    if (is_cancel(error)) throw;
    problem = error.what();
  }
  const auto known = [is_read = !problem](const auto& value) {
    return is_read ? Field(value) : Field();
  };
  if (status.is_passed_over) problem = lack_of_index(call.tenant());
  const int pid = guarded([] {
    attach_board();
    return worker_pid();
  });
  call.add_row({known(status.pending), status.oldest_pending, known(status.bounds.last.position),
                time_of(status.bounds.last), known(status.bounds.dropped.position),
                time_of(status.bounds.dropped), status.retention, status.split_size,
                known(status.shards), known(status.next_shards), status.target_shards,
                status.progress, known(status.paused), pid != 0 ? Field(pid) : Field(),
                problem ? Field(std::string_view(*problem)) : Field()});
}

}  // namespace metagraph::pg
