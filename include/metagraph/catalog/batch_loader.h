// What every kind of load does with a batch of rows: reads, plans, rejects, writes and counts.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <unordered_set>
#include <vector>

#include "metagraph/catalog/loader.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/graph/series.h"

namespace metagraph::catalog {

/// A subclass says which rows go through which passes.
class BatchLoader {
 public:
  BatchLoader(LoadSource& source, const LoadOptions& options, Omissions& omissions)
      : source_(source),
        options_(options),
        omissions_(omissions),
        series_(options.series != nullptr ? *options.series : own_series_) {}
  virtual ~BatchLoader() = default;

  LoadReport run() &&;

 protected:
  enum class Pass : std::uint8_t {
    InOrder,   ///< Writes, unless a reference is missing.
    Rehearse,  ///< Plans without writing, to reject rows.
    Entities,  ///< Writes without the missing references.
    Complete,  ///< Writes again, with them.
  };

  /// A row of the batch at hand that has not been rejected. Emptying its request leaves it out.
  struct Candidate {
    std::int64_t number;
    Document document;
    Request request;
  };

  /// Opens a session, and hands over the rows that are not rejected by the end of their reading.
  void read_rows(const std::vector<Row>& rows,
                 const std::function<void(Session&, std::vector<Candidate>&)>& use);
  /// Returns false if the batch has to wait for later rows.
  bool write_rows(const std::vector<Row>& rows, Pass pass);

  LoadSource& source() const { return source_; }
  const LoadOptions& options() const { return options_; }
  LoadReport& report() { return report_; }
  const std::pmr::unordered_set<std::int64_t>& rejected() const { return rejected_; }

 private:
  virtual void write_all() = 0;
  /// For the plans of one batch.
  virtual void add_rules(UpsertOptions& rules, Pass pass, const types::Registry& types,
                         std::int64_t first_row) = 0;
  /// Comes before each plan, and may leave candidates out.
  virtual void hold_back(std::span<Candidate> /*candidates*/) {}
  /// For a row whose unique value another entity has. Returns false to have it rejected.
  virtual bool puts_off_taken(Candidate& candidate, Pass pass) = 0;
  virtual void note_rejected(const RejectedRow& /*row*/) {}
  virtual void note_written(Editor& editor, const UpsertPlan& plan,
                            std::span<const Candidate> batch, Pass pass) = 0;

  bool write_candidates(Session& session, std::vector<Candidate>& candidates, Pass pass);
  void count(std::span<const Candidate> candidates, const UpsertPlan& plan, Pass pass);
  void pin_nameless(const Candidate& candidate) const;
  void reject(std::int64_t row, const Error& error, Pass pass);

  LoadSource& source_;
  const LoadOptions& options_;
  Omissions& omissions_;
  graph::Series own_series_;
  graph::Series& series_;
  LoadReport report_;
  std::span<const Row> batch_;
  Arena books_;
  std::pmr::unordered_set<std::int64_t> rejected_{&books_};
  std::pmr::map<Place, Guid> nameless_{&books_};
  Renames renames_{&books_};
  std::pmr::set<Place> unchanged_{&books_};  // So far, but for references that were skipped.
};

}  // namespace metagraph::catalog
