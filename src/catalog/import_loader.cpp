#include "metagraph/catalog/import_loader.h"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <utility>

#include "metagraph/catalog/batch_loader.h"
#include "metagraph/graph/vertex_numbers.h"

namespace metagraph::catalog {
namespace {

using Effect = Written::Effect;
using RowNumbers = std::pmr::deque<std::int64_t>;

class ImportLoader final : public BatchLoader {
 public:
  using BatchLoader::BatchLoader;

 private:
  void write_all() override {
    for (std::vector<Row> rows; !(rows = source().next_batch()).empty();) {
      report().rows += std::ssize(rows);
      step_.rows_done = report().rows;
      const std::size_t known = unfinished_rows_.size() + waiting_rows_.size();
      import_batch(rows, Pass::Entities);
      if (unfinished_rows_.size() + waiting_rows_.size() > known) source().set_aside();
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
    source().rewind(batches);
    for (std::vector<Row> rows; !(rows = source().next_batch()).empty();) {
      std::erase_if(
          rows, [&](const Row& row) { return !std::ranges::binary_search(wanted, row.number); });
      if (pass == Pass::Complete) step_.rows_done += std::ssize(rows);
      if (!rows.empty()) import_batch(rows, pass);
    }
  }

  void import_batch(const std::vector<Row>& rows, Pass pass) {
    write_rows(rows, pass);
    if (options().watch) options().watch(step_);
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

  void add_rules(UpsertOptions& rules, Pass /*pass*/, const types::Registry& /*types*/,
                 std::int64_t /*first_row*/) override {
    rules.waits_for_names = waits_for_names_;
  }

  // A row waits behind an earlier one about the same entity, so that it still has the last word.
  void hold_back(std::span<Candidate> candidates) override {
    for (Candidate& candidate : candidates) {
      const auto is_behind = [&](const Item& item) {
        const auto found = item.guid ? waiting_guids_.find(*item.guid) : waiting_guids_.end();
        return found != waiting_guids_.end() && found->second < candidate.number;
      };
      if (std::ranges::any_of(candidate.request, is_behind)) make_wait(candidate);
    }
  }

  bool puts_off_taken(Candidate& candidate, Pass /*pass*/) override {
    if (waits_for_names_) make_wait(candidate);
    return waits_for_names_;
  }

  void note_rejected(const RejectedRow& row) override {
    if (options().watch) step_.rejected.push_back(row);
  }

  void note_written(Editor& editor, const UpsertPlan& plan, std::span<const Candidate> batch,
                    Pass pass) override {
    if (options().watch) note_entities(editor, plan, batch, pass);
    if (pass == Pass::Entities) note_unfinished(plan, batch);
    if (pass == Pass::Complete) report().skipped_references += plan.skipped_references;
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

  LoadStep step_;
  Arena arena_;
  // What it has yet to write, and the first row of each entity among that.
  bool waits_for_names_ = true;
  RowNumbers waiting_rows_{&arena_};
  std::pmr::unordered_map<Guid, std::int64_t> waiting_guids_{&arena_};
  // What it has to write again.
  RowNumbers unfinished_rows_{&arena_};
  graph::VertexNumbers unfinished_entities_{arena_};
};

}  // namespace

LoadReport import_rows(LoadSource& source, const LoadOptions& options, Omissions& omissions) {
  return ImportLoader(source, options, omissions).run();
}

}  // namespace metagraph::catalog
