#include "metagraph/pg/tracking_backlog.h"

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/impatience.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {
namespace {

// DDL does not pay for more than this. The worker does the rest.
constexpr int kMostReplayedByDdl = 100;

int backlog_of(const std::string& tenant) {
  int count = 0;
  scan_own_table("tracking_backlog",
                 [&](const Datum* values, const bool*) { count += bytes_of(values[1]) == tenant; });
  return count;
}

TrackedChange take_kept(const std::string& tenant) {
  lock_backlog(tenant);
  TrackedChange all;
  const auto add = [&](const Datum* values, const bool*) {
    all.add(change_from_json(bytes_of(values[0])));
    Arena arena;
    for (const json::Value each : json::parse(bytes_of(values[1]), arena).elements()) {
      all.relations.insert(static_cast<Oid>(each.integer().value_or(InvalidOid)));
    }
  };
  run_on_latest_as_owner(R"sql(
    WITH taken AS (DELETE FROM metagraph.tracking_backlog WHERE tenant = $1 RETURNING *)
    SELECT change, to_json(relations::oid[]) FROM taken ORDER BY id)sql",
                         {text_argument(tenant)}, add);
  return all;
}

bool has_kept_fates(const std::string& tenant) {
  constexpr const char* kWithFates = R"sql(
    SELECT FROM metagraph.tracking_backlog
    WHERE tenant = $1 AND json_array_length(change -> 'fates') > 0)sql";
  return has_backlog(tenant) && run_on_latest_as_owner(kWithFates, {text_argument(tenant)}) > 0;
}

bool have_same_names(std::span<const Fate> some, std::span<const Fate> others) {
  return std::ranges::equal(some, others, [](const Fate& one, const Fate& other) {
    return one.from.name == other.from.name && one.to.name == other.to.name;
  });
}

// Returns false, and must then be undone, if other DDL has changed names meanwhile.
bool apply_after_kept(const std::string& tenant, const TrackedChange& change, Refusals refusals) {
  TrackedChange all = has_backlog(tenant) ? take_kept(tenant) : TrackedChange();
  all.add(change);
  const Tracked tracked = tracked_by(tenant);
  all.fates = with_present_parents(tracked, std::move(all.fates));
  apply(tracked, all, refusals);
  if (has_kept_fates(tenant)) return false;
  return all.fates.empty() ||
         have_same_names(all.fates, with_present_parents(tracked_by(tenant), all.fates));
}

Attempt attempt(const std::string& tenant, const TrackedChange& change) {
  Attempt outcome{};
  skipping_refusals([&](Refusals refusals) {
    outcome = attempt_briefly([&] { return apply_after_kept(tenant, change, refusals); });
  });
  return outcome;
}

std::optional<std::string> obstacle_to(const std::string& tenant, const TrackedChange& change) {
  // Whatever was in its way may be waiting for this transaction by now.
  if (this_transaction().has_kept_ddl || backlog_of(tenant) > kMostReplayedByDdl) {
    return "earlier commands are still waiting";
  }
  try {
    const Attempt outcome = attempt(tenant, change);
    if (outcome == Attempt::Done) return std::nullopt;
    return outcome == Attempt::Blocked ? "another transaction holds a lock that it needs"
                                       : "statement_timeout leaves too little time";
  } catch (const std::exception& error) {
    if (is_cancel(error)) throw;
    return error.what();
  }
}

[[noreturn]] void throw_overtaken() {
  throw Error(Code::ConcurrentChange, "tables were renamed or dropped while they were catalogued",
              "The transaction might succeed if retried.");
}

}  // namespace

// Relations are kept as regclass, which a dump writes by name.
void add_to_backlog(const std::string& tenant, const TrackedChange& change,
                    const std::string& reason) {
  const std::string rest = to_json(change);
  ArrayArgument relations(OIDOID);
  for (const Oid id : change.relations) relations.add(static_cast<std::int32_t>(id));
  run_on_latest_as_owner(R"sql(
    INSERT INTO metagraph.tracking_backlog (tenant, change, relations, error)
    VALUES ($1, $2::json, $3::regclass[], $4))sql",
                         {text_argument(tenant),
                          text_argument(rest),
                          {OIDARRAYOID, relations.datum()},
                          text_argument(reason)});
  // Not open_tenant(), which would wait for the fence.
  call_worker({TenantNames(tenant), find_schema(TenantNames(tenant).schema())});
}

void keep(const std::string& tenant, const TrackedChange& change, const std::string& reason) {
  this_transaction().has_kept_ddl = true;
  warn_of_gap(tenant, "could not catalog this command", reason,
              failure_of([&] { add_to_backlog(tenant, change, reason); })
                  ? "Call metagraph.track_schema() again."
                  : "It will catch up after the commit. See the view metagraph.tracked_schemas.");
}

void apply_or_keep(const std::string& tenant, const TrackedChange& change) {
  if (const auto reason = obstacle_to(tenant, change)) keep(tenant, change, *reason);
}

bool has_backlog(const std::string& tenant) { return backlog_of(tenant) > 0; }

bool try_to_catch_up(const std::string& tenant) {
  return !has_backlog(tenant) || attempt(tenant, {}) == Attempt::Done;
}

void catch_up(const std::string& tenant) {
  lock_backlog(tenant);
  if (!has_backlog(tenant)) return;
  skipping_refusals([&](Refusals refusals) {
    if (!in_subtransaction([&] { return apply_after_kept(tenant, {}, refusals); })) {
      throw_overtaken();
    }
  });
}

void require_no_kept_fates(const std::string& tenant) {
  if (has_kept_fates(tenant)) throw_overtaken();
}

}  // namespace metagraph::pg
