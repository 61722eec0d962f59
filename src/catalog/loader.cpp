#include "metagraph/catalog/loader.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <unordered_set>

#include "metagraph/base/hash.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/link_writer.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

using Effect = Written::Effect;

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
      : source_(source), options_(options), omissions_(omissions) {}

  LoadReport run() && {
    bool setting_aside = false;
    for (std::vector<Row> rows; !(rows = source_.next_batch()).empty();) {
      report_.rows += std::ssize(rows);
      setting_aside = setting_aside || !process(rows, Pass::InOrder);
      if (setting_aside) source_.set_aside();
    }
    if (setting_aside) load_the_rest();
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

  void load_the_rest() {
    // A rejected row must leave nothing behind, so it has to be known before anything is written.
    if (options_.report_errors && !options_.keep_guids) {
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
    source_.rewind();
    for (std::vector<Row> rows; !(rows = source_.next_batch()).empty();) process(rows, pass);
  }

  // Returns false if the batch has to wait for later rows.
  bool process(const std::vector<Row>& rows, Pass pass) {
    bool done = true;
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
          if (pass != Pass::Rehearse || error.code() != Code::EntityExists) {
            reject(candidates[request].number, error, pass);
          }
          candidates[request].request = {};
        }
        std::erase_if(candidates, [](const Candidate& each) { return each.request.empty(); });
      } else if (pass == Pass::InOrder && plan.skipped_references > 0) {
        return false;
      } else if (pass == Pass::Rehearse) {
        return true;
      } else if (editor.commit(options_.keep_guids ? graph::Origin::Import
                                                   : graph::Origin::Entities)) {
        count(candidates, plan, pass);
        if (pass == Pass::Entities) {
          note_deletions(editor, plan, candidates);
          renames_.add(plan.renames);
        }
        return true;
      }
    }
  }

  UpsertOptions options_for(Pass pass, const types::Registry& types, std::int64_t first_row) const {
    UpsertOptions options{options_.keep_guids, WhenMissing::Skip};
    if (pass == Pass::Complete) options.replay = &renames_;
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
    if (!options_.report_errors) throw error.within(cat("row ", row));
    rejected_.insert(row);
    if (report_.rejected.size() == kMaxReportedRows) return;
    report_.rejected.push_back(
        {row, pass == Pass::Complete ? error.within("stored without its references") : error});
  }

  LoadSource& source_;
  LoadOptions options_;
  Omissions& omissions_;
  LoadReport report_;
  bool skipped_any_ = false;
  Promises promises_;
  Arena arena_;
  std::pmr::unordered_set<std::int64_t> rejected_{&arena_};
  std::pmr::map<Place, Guid> nameless_{&arena_};
  Renames renames_{&arena_};
  // By the hash of a unique value: the last row of the batch that deleted its entity.
  std::pmr::map<std::uint64_t, std::int64_t> deleted_by_{&arena_};
  std::pmr::set<Place> unchanged_{&arena_};  // So far, but for references that were skipped.
};

}  // namespace

LoadReport load(LoadSource& source, const LoadOptions& options, Omissions& omissions) {
  return Loader(source, options, omissions).run();
}

}  // namespace metagraph::catalog
