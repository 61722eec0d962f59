// Makes the entities of datasets and their fields show what the notes say.
#pragma once

#include <map>
#include <optional>

#include "metagraph/catalog/openlineage_names.h"
#include "metagraph/catalog/openlineage_writer.h"

namespace metagraph::catalog::openlineage {

struct Dataset {
  Synonyms synonyms;
  /// An openlineage_dataset or a pg_relation. nullptr if it was dropped or renamed.
  const graph::Record* entity = nullptr;
  Bytes shape;                          ///< A hash of all that the lineage of jobs depends on.
  std::optional<RecordsByName> fields;  ///< By path, once they are read.
  bool is_table = false;
  bool is_renamed = false;  ///< It is a table that has none of these names any more.
};

/// What must be as it was after the last write, for an entity to be left alone.
enum class Check : bool { Notes, NotesAndGraph };

struct Use {
  Dataset& dataset;
  Tick at;  ///< When the job named it, or else when an event last renamed it.
};

class Datasets {
 public:
  Datasets(Writer& writer, Notebook& notebook) : writer_(writer), notebook_(notebook) {}

  /// Writes the dataset with this main name, the first time and if its notes say anything new.
  Dataset& write(std::string_view main_name, Check check = Check::Notes);
  /// What has become of the dataset that `job` named at a time. If it has no entity, the job is
  /// outdated by its return.
  Use used_by(std::string_view job, std::string_view name, Tick at);
  /// An active table, whatever events call it.
  Dataset& of_table(const graph::Record& table);
  /// nullptr if there is none.
  const graph::Record* field(Dataset& dataset, std::string_view path);

  /// The jobs of those datasets whose shape has changed since the last call.
  Names take_outdated_jobs() { return std::exchange(outdated_jobs_, {}); }

 private:
  class Update;

  Writer& writer_;
  Notebook& notebook_;
  std::map<std::string_view, Dataset> written_;
  std::map<graph::VertexId, Dataset> tables_;
  Names outdated_jobs_;
};

}  // namespace metagraph::catalog::openlineage
