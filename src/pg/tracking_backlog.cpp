#include "metagraph/pg/tracking_backlog.h"

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {
namespace {

// Well below the default deadlock_timeout, so that the server does not end somebody's transaction.
constexpr Milliseconds kLongestWait{200};
// DDL does not pay for more than this. The worker does the rest.
constexpr int kMostReplayedByDdl = 100;

int backlog_of(const std::string& tenant) {
  int count = 0;
  scan_own_table("tracking_backlog",
                 [&](const Datum* values, const bool*) { count += bytes_of(values[1]) == tenant; });
  return count;
}

Milliseconds patience() {
  Milliseconds longest = kLongestWait;
  if (LockTimeout > 0) longest = std::min(longest, Milliseconds(LockTimeout));
  if (get_timeout_active(STATEMENT_TIMEOUT)) {
    const std::chrono::microseconds left(get_timeout_finish_time(STATEMENT_TIMEOUT) -
                                         GetCurrentTimestamp());
    longest = std::min(longest, std::chrono::floor<Milliseconds>(left / 4));
  }
  return std::max(longest, Milliseconds(1));
}

json::Value array_of(const auto& texts, Arena& arena) {
  json::Array array(arena);
  for (const std::string& text : texts) array.add(json::copied(text, arena));
  return array.value();
}

// Relations are kept as regclass, which a dump writes by name.
void keep(const std::string& tenant, const TrackedChange& change, const std::string& reason) {
  Arena arena;
  json::Array fates(arena);
  for (const Fate& fate : change.fates) {
    fates.add(array_of(std::array{fate.type_name, fate.name, fate.new_name}, arena));
  }
  const std::string names = json::dump(json::Object(arena)
                                           .add("fates", fates.value())
                                           .add("schemas", array_of(change.schemas, arena))
                                           .add("documents", array_of(change.documents, arena))
                                           .value());
  ArrayArgument relations(OIDOID);
  for (const Oid id : change.relations) relations.add(static_cast<std::int32_t>(id));
  as_role(extension_owner(), [&] {
    run_on_latest(R"sql(INSERT INTO metagraph.tracking_backlog (tenant, change, relations, error)
                        VALUES ($1, $2::json, $3::regclass[], $4))sql",
                  {text_argument(tenant),
                   text_argument(names),
                   {OIDARRAYOID, relations.datum()},
                   text_argument(reason)});
  });
  // Not open_tenant(), which would wait for the fence.
  call_worker({TenantNames(tenant), find_schema(TenantNames(tenant).schema())});
}

void add_kept(std::string_view names, std::string_view relations, TrackedChange& all) {
  Arena arena;
  const json::Value change = json::parse(names, arena);
  for (const json::Value fate : change["fates"].elements()) {
    const auto part = [&](std::size_t i) {
      return std::string(i < fate.elements().size() ? fate.elements()[i].text() : "");
    };
    all.fates.push_back({part(0), part(1), part(2)});
  }
  for (const json::Value each : change["schemas"].elements()) all.schemas.emplace(each.text());
  for (const json::Value each : change["documents"].elements()) {
    all.documents.emplace_back(each.text());
  }
  for (const json::Value each : json::parse(relations, arena).elements()) {
    all.relations.insert(static_cast<Oid>(each.integer().value_or(InvalidOid)));
  }
}

TrackedChange take_kept(const std::string& tenant) {
  TrackedChange all;
  as_role(extension_owner(), [&] {
    run_on_latest(R"sql(
      WITH taken AS (DELETE FROM metagraph.tracking_backlog WHERE tenant = $1 RETURNING *)
      SELECT change, to_json(relations::oid[]) FROM taken ORDER BY id)sql",
                  {text_argument(tenant)}, [&](const Datum* values, const bool*) {
                    const std::string_view names = bytes_of(values[0]);
                    add_kept(names, bytes_of(values[1]), all);
                  });
  });
  return all;
}

bool has_kept_fates(const std::string& tenant) {
  if (!has_backlog(tenant)) return false;
  std::uint64_t count = 0;
  as_role(extension_owner(), [&] {
    count = run_on_latest(R"sql(SELECT FROM metagraph.tracking_backlog
                                WHERE tenant = $1 AND json_array_length(change -> 'fates') > 0)sql",
                          {text_argument(tenant)});
  });
  return count > 0;
}

// Returns false, and must then be undone, if a rename or drop was kept meanwhile: objects may have
// been described under names that the tenant took for new ones.
bool apply_after_kept(const Tracked& tracked, const TrackedChange& change) {
  TrackedChange all = has_backlog(tracked.tenant) ? take_kept(tracked.tenant) : TrackedChange();
  std::ranges::copy(change.fates, std::back_inserter(all.fates));
  all.schemas.insert(change.schemas.begin(), change.schemas.end());
  all.relations.insert(change.relations.begin(), change.relations.end());
  std::ranges::copy(change.documents, std::back_inserter(all.documents));
  apply(tracked, all);
  return !has_kept_fates(tracked.tenant);
}

}  // namespace

void apply_or_keep(const Tracked& tracked, const TrackedChange& change) {
  std::string reason = "earlier commands are still waiting";
  if (backlog_of(tracked.tenant) <= kMostReplayedByDdl) {
    try {
      const std::optional<bool> applied =
          within_lock_timeout(patience(), [&] { return apply_after_kept(tracked, change); });
      if (applied == true) return;
      if (!applied) reason = "another transaction holds a lock that it needs";
    } catch (const std::exception& error) {
      if (is_cancel(error)) throw;
      reason = error.what();
    }
  }
  const std::string problem =
      cat("tenant ", in_quotes(tracked.tenant), " could not catalog this command: ", reason);
  if (failure_of([&] { keep(tracked.tenant, change, reason); })) {
    warn(problem, "Call metagraph.track_schema() again.");
  } else {
    warn(problem, "It will catch up after the commit. See the view metagraph.tracked_schemas.");
  }
}

bool has_backlog(const std::string& tenant) { return backlog_of(tenant) > 0; }

void catch_up(const std::string& tenant) {
  if (!has_backlog(tenant)) return;
  if (in_subtransaction([&] { return apply_after_kept(tracked_by(tenant), {}); })) return;
  throw Error(Code::ConcurrentChange, "more DDL came while the catalog was catching up",
              "The transaction might succeed if retried.");
}

}  // namespace metagraph::pg
