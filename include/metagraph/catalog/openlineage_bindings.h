// Keeps a job with the tables and columns that its events meant, when DDL renames them.
#pragma once

#include "metagraph/catalog/openlineage_datasets.h"

namespace metagraph::catalog::openlineage {

/// A name is looked up again once a later event of the job has it, or what it meant is dropped.
/// The job's note keeps only what this is asked for.
class Bindings {
 public:
  Bindings(std::string_view job, Note& note, Datasets& datasets, Writer& writer);

  /// What the job meant by a name that it last used at this time.
  Dataset& dataset(std::string_view name, Tick at);
  /// The same for a field in the column lineage of `output`. nullptr if there is none.
  const graph::Record* field(std::string_view output, Dataset& dataset, std::string_view path,
                             Tick at);

 private:
  const graph::Record* bound(const Note::Key& key, Tick at);

  std::string_view job_;
  Note& note_;
  Datasets& datasets_;
  Writer& writer_;
  Arena& arena_;
  std::map<Note::Key, Fact> before_;
};

}  // namespace metagraph::catalog::openlineage
