#include "metagraph/catalog/batch_loader.h"

#include <algorithm>
#include <utility>

#include "metagraph/base/text.h"
#include "metagraph/catalog/sync_merge.h"

namespace metagraph::catalog {

using Effect = Written::Effect;

LoadReport BatchLoader::run() && {
  write_all();
  std::ranges::sort(report_.rejected, {}, &RejectedRow::number);
  report_.rejected_count = std::ssize(rejected_);
  return std::move(report_);
}

void BatchLoader::read_rows(const std::vector<Row>& rows,
                            const std::function<void(Session&, std::vector<Candidate>&)>& use) {
  batch_ = rows;
  source_.with_session([&](Session& session) {
    const types::Registry& types = session.types();
    Arena arena;
    std::vector<Candidate> candidates;
    for (const Row& row : rows) {
      if (rejected_.contains(row.number)) continue;
      try {
        Candidate candidate{row.number, row.read(arena)};
        candidate.request = make_request(candidate.document, types, options_.keep_guids, arena);
        pin_nameless(candidate);
        candidates.push_back(std::move(candidate));
      } catch (const Error& error) {
        reject(row.number, error, Pass::InOrder);
      }
    }
    use(session, candidates);
  });
}

bool BatchLoader::write_rows(const std::vector<Row>& rows, Pass pass) {
  bool done = true;
  read_rows(rows, [&](Session& session, std::vector<Candidate>& candidates) {
    done = candidates.empty() || write_candidates(session, candidates, pass);
  });
  return done;
}

bool BatchLoader::write_candidates(Session& session, std::vector<Candidate>& candidates,
                                   Pass pass) {
  UpsertOptions rules{.is_import = options_.keep_guids,
                      .when_missing = WhenMissing::Skip,
                      .replay = pass == Pass::Complete ? &renames_ : nullptr,
                      .sync = options_.sync};
  add_rules(rules, pass, session.types(), candidates.front().number);
  for (;;) {
    hold_back(candidates);
    std::erase_if(candidates, [](const Candidate& each) { return each.request.empty(); });
    if (candidates.empty()) return true;
    std::vector<Request> requests(candidates.size());
    std::ranges::transform(candidates, requests.begin(), &Candidate::request);
    std::vector<std::int64_t> rows(candidates.size());
    std::ranges::transform(candidates, rows.begin(), &Candidate::number);
    rules.rows = rows;
    Arena arena;
    Editor editor(session, arena);
    const UpsertPlan plan = plan_upsert(editor, requests, rules, omissions_);
    for (const auto& [request, error] : plan.rejections) {
      Candidate& candidate = candidates[request];
      if (error.code() != Code::EntityExists || !puts_off_taken(candidate, pass)) {
        reject(candidate.number, error, pass);
      }
      candidate.request = {};
    }
    if (!plan.rejections.empty()) continue;
    if (pass == Pass::InOrder && plan.skipped_references > 0) return false;
    if (pass == Pass::Rehearse) return true;
    if (!editor.commit(options_.keep_guids ? graph::Origin::Import : graph::Origin::Entities))
      continue;
    series_.add(session.store(), editor.change());
    if (options_.sync != nullptr) options_.sync->settle_plan(plan);
    count(candidates, plan, pass);
    note_written(editor, plan, candidates, pass);
    if (pass == Pass::Entities) renames_.add(plan.renames);
    return true;
  }
}

void BatchLoader::count(std::span<const Candidate> candidates, const UpsertPlan& plan, Pass pass) {
  report_.deleted += std::ssize(plan.mutations.deleted);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    for (std::size_t item = 0; item < plan.written[i].size(); ++item) {
      const Place place(candidates[i].number, item);
      const auto& [record, effect, lacks_references] = plan.written[i][item];
      if (pass == Pass::Complete) {
        if (effect == Effect::Updated && unchanged_.erase(place) > 0) {
          --report_.unchanged;
          ++report_.updated;
        }
        continue;
      }
      ++(effect == Effect::Created   ? report_.created
         : effect == Effect::Updated ? report_.updated
                                     : report_.unchanged);
      if (pass != Pass::Entities) continue;
      if (effect == Effect::Unchanged && lacks_references) unchanged_.insert(place);
      const Item& sent = candidates[i].request[item];
      if (sent.name.values.empty() && !sent.guid) nameless_[place] = record->guid;
    }
  }
}

// An entity with neither a guid nor a unique value would be created again when its row is.
void BatchLoader::pin_nameless(const Candidate& candidate) const {
  for (auto each = nameless_.lower_bound({candidate.number, 0});
       each != nameless_.end() && each->first.first == candidate.number; ++each) {
    const_cast<EntityInput*>(candidate.request[each->first.second].input)->target = each->second;
  }
}

void BatchLoader::reject(std::int64_t row, const Error& error, Pass pass) {
  if (ends_the_call(error)) throw Error(error);
  if (!options_.report_errors) {
    const std::string_view place = std::ranges::find(batch_, row, &Row::number)->place;
    throw error.within(place.empty() ? cat("row ", row) : std::string(place));
  }
  rejected_.insert(row);
  const RejectedRow rejected{
      row, pass == Pass::Complete ? error.within("stored without its references") : error};
  note_rejected(rejected);
  if (report_.rejected.size() < kMaxReportedRows) report_.rejected.push_back(rejected);
}

}  // namespace metagraph::catalog
