#include "metagraph/catalog/sync.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/batches.h"
#include "metagraph/catalog/portions.h"
#include "metagraph/catalog/screened_session.h"
#include "metagraph/catalog/sync_merge.h"
#include "metagraph/catalog/sync_sweep.h"

namespace metagraph::catalog {
namespace {

using graph::VertexId;

constexpr std::size_t kEntitiesPerBatch = 1000;
constexpr std::size_t kLongestName = 255;

void check_name(std::string_view what, std::string_view name) {
  if (!name.empty() && name.size() <= kLongestName) return;
  throw Error(Code::InvalidParameters,
              cat(what, ' ', in_quotes(name), " must have 1 to ", kLongestName, " bytes"));
}

class Sync {
 public:
  Sync(LoadSource& source, const SyncOptions& options)
      : source_(source), options_(options), scope_(options.scope), merge_(scope_) {}

  SyncReport run(Omissions& omissions) && {
    source_.with_session([&](Session& session) {
      list_claimed(session);
      merge_.start(session);
    });
    const std::int64_t claimed = std::ssize(absent_);
    report_.load = load(source_, {.sync = &merge_, .series = &series_}, omissions);
    report_.restored = merge_.revived_count();
    std::erase_if(absent_, [&](const VertexId& id) { return merge_.has_met(id); });
    std::ranges::sort(absent_);

    // An owner that has let go of a child, or been left by one, must not stay for its sake.
    std::pmr::vector<Withdrawal> unsent(&arena_);
    for (const auto& [id, parts] : merge_.unsent()) unsent.push_back({id, parts});
    withdraw(unsent);
    survey();
    keep_owners();
    check_ceiling(claimed);
    drop();
    withdraw(released_);
    report_.released = std::ssize(released_);
    report_.change = series_.first();
    return std::move(report_);
  }

 private:
  void list_claimed(Session& session) {
    const std::string key = claim_key(scope_);
    ScreenedSession(session).directory().scan_matching(
        scope_.name.empty() ? WordQuery::prefix(key) : WordQuery::word(key),
        [&](const DirectoryRow& row) {
          absent_.push_back(row.vertex);
          return true;
        });
  }

  // Returns what `plan(editor)` did for the plan that was committed.
  template <typename Plan>
  auto commit(Plan plan) {
    std::invoke_result_t<Plan, Editor&> result{};
    source_.with_session([&](Session& session) { result = write_batch(session, series_, plan); });
    return result;
  }

  void withdraw(const std::pmr::vector<Withdrawal>& withdrawals) {
    in_portions(withdrawals, kEntitiesPerBatch, [&](std::span<const Withdrawal> batch) {
      const Removed removed =
          commit([&](Editor& editor) { return plan_withdrawals(editor, scope_, batch); });
      report_.removed_values += removed.values;
      report_.removed_edges += removed.edges;
      const auto only_lost = std::ranges::count_if(removed.from, [&](const VertexId& id) {
        return merge_.has_met(id) && !merge_.has_changed(id);
      });
      report_.load.unchanged -= only_lost;
      report_.load.updated += only_lost;
    });
  }

  void survey() {
    in_portions(absent_, kEntitiesPerBatch, [&](std::span<const VertexId> batch) {
      for (const Absentee& each :
           commit([&](Editor& editor) { return survey_absentees(editor, scope_, batch); })) {
        if (each.fate == Fate::Release) released_.push_back({each.id});
        if (each.fate == Fate::Drop) doomed_.emplace(each.id, each.guid);
        for (const VertexId& child : each.children) owners_.emplace(child, each.id);
      }
    });
  }

  void keep_owners() {
    for (const auto& [child, owner] : owners_) {
      if (!doomed_.contains(child)) keep(owner);
    }
  }

  // With its owners in turn.
  void keep(const VertexId& id) {
    for (std::vector<VertexId> next{id}; !next.empty();) {
      checkpoint();
      const auto kept = doomed_.extract(next.back());
      next.pop_back();
      if (!kept) continue;
      ++report_.kept_count;
      if (report_.kept.size() < kMaxReportedOwners) report_.kept.push_back(kept.mapped());
      for (auto [each, end] = owners_.equal_range(kept.key()); each != end; ++each) {
        next.push_back(each->second);
      }
    }
  }

  // Releasing counts, or an empty crawl would strip the entities that it cannot delete.
  void check_ceiling(std::int64_t claimed) const {
    const std::int64_t lost = std::ssize(doomed_) + std::ssize(released_);
    if (100.0 * static_cast<double>(lost) <=
        options_.max_delete_pct * static_cast<double>(claimed)) {
      return;
    }
    throw Error(Code::TooManyDeletions,
                cat("the sync would delete ", doomed_.size(),
                    released_.empty() ? "" : cat(" and release ", released_.size()), " of the ",
                    claimed, " entities of source ", in_quotes(scope_.source),
                    scope_.name.empty() ? "" : cat(" in scope ", in_quotes(scope_.name))),
                cat("Nothing was changed. If the crawl is complete, pass max_delete_pct => ",
                    (100 * lost + claimed - 1) / claimed, '.'));
  }

  // Each batch looks again, since another writer may have claimed an entity or given it a child.
  void drop() {
    std::pmr::vector<VertexId> ids(&arena_);
    for (const auto& [id, guid] : doomed_) ids.push_back(id);
    in_portions(ids, kEntitiesPerBatch, [&](std::span<const VertexId> batch) {
      report_.load.deleted += commit([&](Editor& editor) {
        const std::vector<Absentee> absentees = survey_absentees(editor, scope_, batch);
        const auto stays = [&](const VertexId& id) { return !doomed_.contains(id); };
        for (const Absentee& each : absentees) {
          if (each.fate == Fate::Release || std::ranges::any_of(each.children, stays))
            keep(each.id);
        }
        std::vector<VertexId> victims;
        for (const Absentee& each : absentees) {
          if (each.fate == Fate::Drop && !stays(each.id)) victims.push_back(each.id);
        }
        plan_drops(editor, victims);
        return std::ssize(victims);
      });
    });
  }

  LoadSource& source_;
  const SyncOptions& options_;
  Scope scope_;
  SyncMerge merge_;
  graph::Series series_;
  SyncReport report_;
  Arena arena_;
  std::pmr::vector<VertexId> absent_{&arena_};  // The scope's entities that were not sent.
  std::pmr::vector<Withdrawal> released_{&arena_};
  std::pmr::map<VertexId, Guid> doomed_{&arena_};
  std::pmr::multimap<VertexId, VertexId> owners_{&arena_};  // By child.
};

}  // namespace

SyncOptions sync_options(std::string_view source, std::optional<std::string_view> scope,
                         double max_delete_pct) {
  check_name("source", source);
  if (scope) check_name("scope", *scope);
  if (std::isnan(max_delete_pct) || max_delete_pct < 0 || max_delete_pct > 100) {
    throw Error(Code::InvalidParameters, "max_delete_pct must be from 0 to 100");
  }
  return {{source, scope.value_or("")}, max_delete_pct};
}

SyncReport sync(LoadSource& source, const SyncOptions& options, Omissions& omissions) {
  return Sync(source, options).run(omissions);
}

}  // namespace metagraph::catalog
