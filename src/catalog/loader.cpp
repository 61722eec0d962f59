#include "metagraph/catalog/loader.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "metagraph/base/hash.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/link_wishes.h"
#include "metagraph/catalog/sync_merge.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/series.h"
#include "metagraph/graph/values.h"
#include "metagraph/graph/vertex_numbers.h"

namespace metagraph::catalog {
namespace {

using Effect = Written::Effect;
using RowNumbers = std::pmr::deque<std::int64_t>;

// A row of the batch at hand that has not been rejected.
struct Candidate {
  std::int64_t number;
  Document document;
  Request request;
};

// The entities that the rows set aside will write, by the hash of a unique value.
class Promises {
 public:
  void add(std::int64_t row, const Item& item) {
    for (const UniqueValue& value : item.name.values) {
      promises_.push_back({stable_hash(value.key).low, row, item.type().symbol});
    }
  }

  void seal() { std::ranges::sort(promises_, {}, &Promise::hash); }

  // Whether a row that is not among `rejected` has the entity. Throws if its type does not fit.
  bool covers(const Reference& reference, const types::Registry& types,
              const std::pmr::unordered_set<std::int64_t>& rejected) const {
    if (reference.guid) return false;
    const std::uint64_t hash = stable_hash(reference.name.values[0].key).low;
    for (auto each = std::ranges::lower_bound(promises_, hash, {}, &Promise::hash);
         each != promises_.end() && each->hash == hash; ++each) {
      const types::Type& type = types.at(each->type);
      if (rejected.contains(each->row) || !type.is_a(*reference.name.type)) continue;
      check_target(reference, type);
      return true;
    }
    return false;
  }

 private:
  struct Promise {
    std::uint64_t hash;
    std::int64_t row;
    graph::Symbol type;
  };

  Arena arena_;
  std::pmr::deque<Promise> promises_{&arena_};
};

class Loader {
 public:
  Loader(LoadSource& source, const LoadOptions& options, Omissions& omissions)
      : source_(source),
        options_(options),
        omissions_(omissions),
        series_(options.series != nullptr ? *options.series : own_series_) {}

  LoadReport run() && {
    if (options_.keep_guids) {
      import_all();
    } else {
      load_all();
    }
    std::ranges::sort(report_.rejected, {}, &RejectedRow::number);
    report_.rejected_count = std::ssize(rejected_);
    return std::move(report_);
  }

 private:
  enum class Pass : std::uint8_t {
    InOrder,   // Writes, unless a reference is missing.
    Survey,    // Notes the promises.
    Rehearse,  // Plans without writing, to reject rows whose references nobody promises.
    Entities,  // Writes without the missing references.
    Complete,  // Writes again, with them.
  };

  void import_all() {
    waits_for_names_ = true;
    for (std::vector<Row> rows; !(rows = source_.next_batch()).empty();) {
      report_.rows += std::ssize(rows);
      step_.rows_done = report_.rows;
      const std::size_t known = unfinished_rows_.size() + waiting_rows_.size();
      import_batch(rows, Pass::Entities);
      if (unfinished_rows_.size() + waiting_rows_.size() > known) source_.set_aside();
    }
    // Entities that swap names must meet in one batch. A name that no row frees is taken over.
    while (!waiting_rows_.empty()) {
      RowNumbers waited = std::exchange(waiting_rows_, RowNumbers(&arena_));
      waiting_guids_.clear();
      import_again(waited, Pass::Entities, LoadSource::Batches::Large);
      waits_for_names_ = waiting_rows_.size() < waited.size();
    }
    if (unfinished_rows_.empty()) return;
    waits_for_names_ = false;
    step_ = {.is_second_pass = true, .rows_in_all = std::ssize(unfinished_rows_)};
    import_again(unfinished_rows_, Pass::Complete, LoadSource::Batches::Usual);
  }

  void import_again(RowNumbers& wanted, Pass pass, LoadSource::Batches batches) {
    std::ranges::sort(wanted);
    source_.rewind(batches);
    for (std::vector<Row> rows; !(rows = source_.next_batch()).empty();) {
      std::erase_if(
          rows, [&](const Row& row) { return !std::ranges::binary_search(wanted, row.number); });
      if (pass == Pass::Complete) step_.rows_done += std::ssize(rows);
      if (!rows.empty()) import_batch(rows, pass);
    }
  }

  void import_batch(const std::vector<Row>& rows, Pass pass) {
    process(rows, pass);
    if (options_.watch) options_.watch(step_);
    step_.entities.clear();
    step_.rejected.clear();
  }

  void make_wait(Candidate& candidate) {
    waiting_rows_.push_back(candidate.number);
    for (const Item& item : candidate.request) {
      if (item.guid) waiting_guids_.try_emplace(*item.guid, candidate.number);
    }
    candidate.request = {};
  }

  // A row waits behind an earlier one about the same entity, so that it still has the last word.
  void drop_unready(std::vector<Candidate>& candidates) {
    for (Candidate& candidate : candidates) {
      const auto is_behind = [&](const Item& item) {
        const auto found = item.guid ? waiting_guids_.find(*item.guid) : waiting_guids_.end();
        return found != waiting_guids_.end() && found->second < candidate.number;
      };
      if (std::ranges::any_of(candidate.request, is_behind)) make_wait(candidate);
    }
    std::erase_if(candidates, [](const Candidate& each) { return each.request.empty(); });
  }

  void load_all() {
    bool setting_aside = false;
    for (std::vector<Row> rows; !(rows = source_.next_batch()).empty();) {
      report_.rows += std::ssize(rows);
      setting_aside = setting_aside || !process(rows, Pass::InOrder);
      if (setting_aside) source_.set_aside();
    }
    if (setting_aside) load_the_rest();
  }

  void load_the_rest() {
    // A rejected row must leave nothing behind, so it has to be known before anything is written.
    if (options_.report_errors) {
      repeat(Pass::Survey);
      promises_.seal();
      // Each rejection breaks promises, which other rows may have relied on.
      std::size_t known = 0;
      do {
        known = rejected_.size();
        repeat(Pass::Rehearse);
      } while (rejected_.size() > known);
    }
    repeat(Pass::Entities);
    if (skipped_any_) repeat(Pass::Complete);
  }

  void repeat(Pass pass) {
    source_.rewind(LoadSource::Batches::Usual);
    for (std::vector<Row> rows; !(rows = source_.next_batch()).empty();) process(rows, pass);
  }

  // Returns false if the batch has to wait for later rows.
  bool process(const std::vector<Row>& rows, Pass pass) {
    bool done = true;
    batch_ = rows;
    source_.with_session([&](Session& session) {
      Arena arena;
      std::vector<Candidate> candidates = read(rows, session.types(), arena);
      if (pass != Pass::Survey) {
        done = write_batch(session, candidates, pass);
        return;
      }
      for (const Candidate& candidate : candidates) {
        for (const Item& item : candidate.request) promises_.add(candidate.number, item);
      }
    });
    return done;
  }

  std::vector<Candidate> read(const std::vector<Row>& rows, const types::Registry& types,
                              Arena& arena) {
    std::vector<Candidate> candidates;
    for (const Row& row : rows) {
      if (rejected_.contains(row.number)) continue;
      try {
        Candidate candidate{row.number, row.read(arena)};
        candidate.request = make_request(candidate.document, types, options_.keep_guids, arena);
        pin_nameless(candidate);
        candidates.push_back(std::move(candidate));
      } catch (const Error& error) {
        reject(row.number, error);
      }
    }
    return candidates;
  }

  bool write_batch(Session& session, std::vector<Candidate>& candidates, Pass pass) {
    if (candidates.empty()) return true;
    UpsertOptions options = options_for(pass, session.types(), candidates.front().number);
    for (;;) {
      drop_unready(candidates);
      if (candidates.empty()) return true;
      std::vector<Request> requests(candidates.size());
      std::ranges::transform(candidates, requests.begin(), &Candidate::request);
      std::vector<std::int64_t> rows(candidates.size());
      std::ranges::transform(candidates, rows.begin(), &Candidate::number);
      options.rows = rows;
      Arena arena;
      Editor editor(session, arena);
      const UpsertPlan plan = plan_upsert(editor, requests, options, omissions_);
      if (!plan.rejections.empty()) {
        for (const auto& [request, error] : plan.rejections) {
          // A later row may hold the value, or give it up, before this one is really written.
          const bool is_taken = error.code() == Code::EntityExists;
          if (is_taken && waits_for_names_) {
            make_wait(candidates[request]);
          } else if (!is_taken || pass != Pass::Rehearse) {
            reject(candidates[request].number, error, pass);
          }
          candidates[request].request = {};
        }
      } else if (pass == Pass::InOrder && plan.skipped_references > 0) {
        return false;
      } else if (pass == Pass::Rehearse) {
        return true;
      } else if (editor.commit(options_.keep_guids ? graph::Origin::Import
                                                   : graph::Origin::Entities)) {
        series_.add(session.store(), editor.change());
        if (options_.sync != nullptr) options_.sync->settle_plan(plan);
        count(candidates, plan, pass);
        if (options_.watch) note_entities(editor, plan, candidates, pass);
        if (pass != Pass::Entities) return true;
        if (options_.keep_guids) {
          note_unfinished(plan, candidates);
        } else {
          note_deletions(editor, plan, candidates);
        }
        renames_.add(plan.renames);
        return true;
      }
    }
  }

  UpsertOptions options_for(Pass pass, const types::Registry& types, std::int64_t first_row) const {
    UpsertOptions options{options_.keep_guids, WhenMissing::Skip};
    if (pass == Pass::Complete) options.replay = &renames_;
    options.waits_for_names = waits_for_names_;
    options.sync = options_.sync;
    if (options_.keep_guids) return options;
    if (pass == Pass::Complete) {
      // The target was there when the row was first written, and a later row has dropped it.
      options.may_skip = [this, first_row](const Reference& reference) {
        if (reference.name.values.empty()) return false;
        const auto found = deleted_by_.find(stable_hash(reference.name.values[0].key).low);
        return found != deleted_by_.end() && found->second >= first_row;
      };
    }
    if (options_.report_errors && (pass == Pass::Rehearse || pass == Pass::Entities)) {
      options.may_skip = [this, &types](const Reference& reference) {
        return promises_.covers(reference, types, rejected_);
      };
    }
    return options;
  }

  void note_deletions(Editor& editor, const UpsertPlan& plan, std::span<const Candidate> batch) {
    for (const graph::Record& record : plan.mutations.deleted) {
      for (const types::Attribute* attribute : editor.type_of(record).unique_attributes) {
        const Bytes value = graph::find_field(record.attributes, attribute->symbol);
        if (value.empty()) continue;
        const Bytes key = graph::unique_key(attribute->symbol, value, editor.arena());
        deleted_by_[stable_hash(key).low] = batch.back().number;
      }
    }
  }

  // A later row about the same entity is written again too, so that it still has the last word.
  void note_unfinished(const UpsertPlan& plan, std::span<const Candidate> batch) {
    const auto is_unfinished = [&](const Written& each) {
      return each.lacks_references || unfinished_entities_.find(each.record->id);
    };
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (std::ranges::none_of(plan.written[i], is_unfinished)) continue;
      unfinished_rows_.push_back(batch[i].number);
      for (const Written& each : plan.written[i]) unfinished_entities_.add(each.record->id);
    }
  }

  void note_entities(Editor& editor, const UpsertPlan& plan, std::span<const Candidate> batch,
                     Pass pass) {
    const auto note = [&](std::int64_t row, const graph::Record& record, const char* outcome,
                          bool lacks_references) {
      step_.entities.push_back({row, record.guid, std::string(editor.type_of(record).name()),
                                outcome, lacks_references});
    };
    for (std::size_t i = 0; i < batch.size(); ++i) {
      for (const auto& [record, effect, lacks_references] : plan.written[i]) {
        if (pass == Pass::Complete && effect == Effect::Unchanged && !lacks_references) continue;
        note(batch[i].number, *record,
             effect == Effect::Created   ? "created"
             : effect == Effect::Updated ? "updated"
                                         : "unchanged",
             lacks_references && pass == Pass::Complete);
      }
    }
    for (const graph::Record& record : plan.mutations.deleted) note(0, record, "deleted", false);
  }

  void count(std::span<const Candidate> candidates, const UpsertPlan& plan, Pass pass) {
    report_.deleted += std::ssize(plan.mutations.deleted);
    skipped_any_ = skipped_any_ || plan.skipped_references > 0;
    if (pass == Pass::Complete && options_.keep_guids) {
      report_.skipped_references += plan.skipped_references;
    }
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
  void pin_nameless(const Candidate& candidate) const {
    for (auto each = nameless_.lower_bound({candidate.number, 0});
         each != nameless_.end() && each->first.first == candidate.number; ++each) {
      const_cast<EntityInput*>(candidate.request[each->first.second].input)->target = each->second;
    }
  }

  void reject(std::int64_t row, const Error& error, Pass pass = Pass::InOrder) {
    if (ends_the_call(error)) throw Error(error);
    if (!options_.report_errors) {
      const std::string_view place = std::ranges::find(batch_, row, &Row::number)->place;
      throw error.within(place.empty() ? cat("row ", row) : std::string(place));
    }
    rejected_.insert(row);
    const RejectedRow rejected{
        row, pass == Pass::Complete ? error.within("stored without its references") : error};
    if (options_.watch) step_.rejected.push_back(rejected);
    if (report_.rejected.size() < kMaxReportedRows) report_.rejected.push_back(rejected);
  }

  LoadSource& source_;
  LoadOptions options_;
  Omissions& omissions_;
  graph::Series own_series_;
  graph::Series& series_;
  LoadReport report_;
  LoadStep step_;
  std::span<const Row> batch_;
  bool skipped_any_ = false;
  Promises promises_;
  Arena arena_;
  std::pmr::unordered_set<std::int64_t> rejected_{&arena_};
  std::pmr::map<Place, Guid> nameless_{&arena_};
  Renames renames_{&arena_};
  // By the hash of a unique value: the last row of the batch that deleted its entity.
  std::pmr::map<std::uint64_t, std::int64_t> deleted_by_{&arena_};
  std::pmr::set<Place> unchanged_{&arena_};  // So far, but for references that were skipped.
  // What an import has yet to write, and the first row of each entity among that.
  bool waits_for_names_ = false;
  RowNumbers waiting_rows_{&arena_};
  std::pmr::unordered_map<Guid, std::int64_t> waiting_guids_{&arena_};
  // What it has to write again.
  RowNumbers unfinished_rows_{&arena_};
  graph::VertexNumbers unfinished_entities_{arena_};
};

}  // namespace

LoadReport load(LoadSource& source, const LoadOptions& options, Omissions& omissions) {
  return Loader(source, options, omissions).run();
}

}  // namespace metagraph::catalog
