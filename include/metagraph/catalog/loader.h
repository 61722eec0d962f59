// Loads any number of documents, in any order, a batch at a time.
//
// Batches are written as they come until a row refers to an entity that does not exist yet. That
// batch and all later ones are set aside, written without the references that are still missing,
// and then written once more, when everything that they can refer to exists.
//
// An import has rules of its own (import_loader.h).
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "metagraph/base/error.h"
#include "metagraph/catalog/document.h"
#include "metagraph/catalog/mutations.h"
#include "metagraph/catalog/session.h"

namespace metagraph::graph {
class Series;
}  // namespace metagraph::graph

namespace metagraph::catalog {

class SyncMerge;

struct Row {
  std::int64_t number = 0;  ///< From 1.
  /// Throws if the row is not a document.
  std::function<Document(Arena&)> read;
  std::string_view place;  ///< What an error calls it, in place of its number.
};

class LoadSource {
 public:
  enum class Batches : bool { Usual, Large };

  virtual ~LoadSource() = default;

  /// The next rows, or none at the end. They are valid until the next call.
  virtual std::vector<Row> next_batch() = 0;
  /// Keeps the last batch outside memory.
  virtual void set_aside() = 0;
  /// Makes next_batch() start again, with the rows that were set aside.
  virtual void rewind(Batches batches) = 0;
  /// Opens a session that may write. None is open while rows are fetched.
  virtual void with_session(const std::function<void(Session&)>& work) = 0;
};

struct RejectedRow {
  std::int64_t number = 0;
  Error error;
};

struct LoadedEntity {
  std::int64_t row = 0;  ///< 0 for one that its owner dropped.
  Guid guid;
  std::string type_name;
  std::string_view outcome;       ///< "created", "updated", "unchanged" or "deleted".
  bool lacks_references = false;  ///< For good.
};

/// What became of one batch of an import.
struct LoadStep {
  bool is_second_pass = false;
  /// Of this pass. In the first, the total is not known and is 0.
  std::int64_t rows_done = 0;
  std::int64_t rows_in_all = 0;
  std::vector<LoadedEntity> entities;
  std::vector<RejectedRow> rejected;
};

struct LoadOptions {
  /// Follows the rules of an import, under which a reference that stays missing is skipped.
  bool keep_guids = false;
  /// Goes on after a bad row, instead of throwing its error.
  bool report_errors = false;
  /// With `keep_guids`, it is called after each batch, while no session is open.
  std::function<void(const LoadStep&)> watch;
  /// Makes it the first half of a sync.
  SyncMerge* sync = nullptr;
  /// Takes its changes, if the call has others besides.
  graph::Series* series = nullptr;
};

constexpr std::size_t kMaxReportedRows = 10000;

struct LoadReport {
  std::int64_t rows = 0;
  /// Entities, each counted as often as it was sent.
  std::int64_t created = 0;
  std::int64_t updated = 0;
  std::int64_t unchanged = 0;
  /// Owned entities that an update dropped.
  std::int64_t deleted = 0;
  std::int64_t skipped_references = 0;
  std::int64_t rejected_count = 0;
  std::vector<RejectedRow> rejected;  ///< The first kMaxReportedRows to be found, by number.
};

LoadReport load(LoadSource& source, const LoadOptions& options, Omissions& omissions);

}  // namespace metagraph::catalog
