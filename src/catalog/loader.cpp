#include "metagraph/catalog/loader.h"

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_set>

#include "metagraph/base/hash.h"
#include "metagraph/catalog/batch_loader.h"
#include "metagraph/catalog/import_loader.h"
#include "metagraph/catalog/link_wishes.h"
#include "metagraph/catalog/restoration.h"

namespace metagraph::catalog {
namespace {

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

class PlainLoader final : public BatchLoader {
 public:
  using BatchLoader::BatchLoader;

 private:
  void write_all() override {
    bool setting_aside = false;
    for (std::vector<Row> rows; !(rows = source().next_batch()).empty();) {
      report().rows += std::ssize(rows);
      setting_aside = setting_aside || !write_rows(rows, Pass::InOrder);
      if (setting_aside) source().set_aside();
    }
    if (setting_aside) load_the_rest();
  }

  void load_the_rest() {
    // A rejected row must leave nothing behind, so it has to be known before anything is written.
    if (options().report_errors) {
      survey();
      // Each rejection breaks promises, which other rows may have relied on.
      std::size_t known = 0;
      do {
        known = rejected().size();
        repeat(Pass::Rehearse);
      } while (rejected().size() > known);
    }
    repeat(Pass::Entities);
    if (skipped_any_) repeat(Pass::Complete);
  }

  void survey() {
    source().rewind(LoadSource::Batches::Usual);
    for (std::vector<Row> rows; !(rows = source().next_batch()).empty();) {
      read_rows(rows, [&](Session& /*session*/, std::vector<Candidate>& candidates) {
        for (const Candidate& candidate : candidates) {
          for (const Item& item : candidate.request) promises_.add(candidate.number, item);
        }
      });
    }
    promises_.seal();
  }

  void repeat(Pass pass) {
    source().rewind(LoadSource::Batches::Usual);
    for (std::vector<Row> rows; !(rows = source().next_batch()).empty();) write_rows(rows, pass);
  }

  void add_rules(UpsertOptions& rules, Pass pass, const types::Registry& types,
                 std::int64_t first_row) override {
    if (pass == Pass::Complete) {
      // The target was there when the row was first written, and a later row has dropped it.
      rules.may_skip = [this, first_row](const Reference& reference) {
        if (reference.name.values.empty()) return false;
        const auto found = deleted_by_.find(stable_hash(reference.name.values[0].key).low);
        return found != deleted_by_.end() && found->second >= first_row;
      };
    }
    if (options().report_errors && (pass == Pass::Rehearse || pass == Pass::Entities)) {
      rules.may_skip = [this, &types](const Reference& reference) {
        return promises_.covers(reference, types, rejected());
      };
    }
  }

  // A later row may hold the value, or give it up, before this one is really written.
  bool puts_off_taken(Candidate& /*candidate*/, Pass pass) override {
    return pass == Pass::Rehearse;
  }

  void note_written(Editor& editor, const UpsertPlan& plan, std::span<const Candidate> batch,
                    Pass pass) override {
    skipped_any_ = skipped_any_ || plan.skipped_references > 0;
    if (pass != Pass::Entities) return;
    for (const graph::Record& record : plan.mutations.deleted) {
      for (const Bytes key : unique_keys_of(editor, record)) {
        deleted_by_[stable_hash(key).low] = batch.back().number;
      }
    }
  }

  bool skipped_any_ = false;
  Promises promises_;
  Arena arena_;
  // By the hash of a unique value: the last row of the batch that deleted its entity.
  std::pmr::map<std::uint64_t, std::int64_t> deleted_by_{&arena_};
};

}  // namespace

LoadReport load(LoadSource& source, const LoadOptions& options, Omissions& omissions) {
  if (options.keep_guids) return import_rows(source, options, omissions);
  return PlainLoader(source, options, omissions).run();
}

}  // namespace metagraph::catalog
