// Brings files into the catalog within one transaction, for the command and the route alike.
// What is wrong with a file or the request throws Error. The transaction's errors pass through.
#pragma once

#include <cstdint>
#include <cstdio>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "metagraph/cli/import/definitions.h"
#include "metagraph/cli/import/request.h"
#include "metagraph/cli/import/staging.h"
#include "metagraph/cli/import/transforms.h"

namespace metagraph::cli::importing {

enum class OnError : bool { Stop, Skip };

/// The stage at work, and the share of it that is done.
using Progress = std::function<void(std::string_view stage, double share)>;

/// Each entity counts once, however often it was sent.
struct Tally {
  std::int64_t created = 0;
  std::int64_t updated = 0;
  std::int64_t unchanged = 0;
  std::int64_t deleted = 0;
};

struct Imported {
  std::string role;
  std::int64_t started = 0;  ///< In milliseconds since 1970.
  std::int64_t duration = 0;
  std::map<std::string, Tally> entities;             ///< By type.
  std::map<std::string, std::string> changed_types;  ///< With their categories.
  std::int64_t lacking_references = 0;               ///< Entities.
  std::int64_t rejected = 0;                         ///< Documents.
  std::vector<std::string> warnings;
  json::Value request;
  json::Value export_info;  ///< Of the last ZIP that has one.

  bool has_changed() const;
};

class Importer {
 public:
  /// `request` must outlive it.
  Importer(Transaction& transaction, const ImportRequest& request, OnError on_error,
           Progress progress);

  /// Applies a model file at once. These come before any other file.
  void add_model(const Document& model);
  /// Reads it, and changes nothing yet.
  void add_file(const std::string& name, std::FILE& file);
  /// Writes the types and then the entities. The result lives as long as the importer.
  const Imported& finish();

  /// After finish(), a line of JSON for each rejected document, with its place and the reason.
  void write_rejects(const std::function<void(std::string_view)>& write);
  /// After finish(), the guids of all the entities as a JSON array.
  std::string processed_guids();

 private:
  void add_document(Document document);
  void import_types(const std::string& definitions);
  void note_types(const Rows& changed);
  void keep_export_info(const Document& info);
  /// Returns the table that holds the documents to write.
  std::string transform_all();
  void write_entities(const std::string& table);
  void count_outcomes();

  Transaction& transaction_;
  const ImportRequest& request_;
  OnError on_error_;
  Progress progress_;
  Arena arena_;
  Definitions definitions_;
  Surroundings surroundings_;
  Imported imported_;
  Staging staging_;
};

}  // namespace metagraph::cli::importing
