// Gathers the type definitions of an import, which may be spread over many documents.
// Everything here throws Error.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "metagraph/cli/import/splitter.h"

namespace metagraph::cli::importing {

class Definitions {
 public:
  /// Takes the types or patches that the document has. Returns false if there is more to it.
  /// It throws Code::BadRequest for one that seems to have some and is not JSON.
  bool take_from(const Document& document);

  /// Takes a document that must be of types.
  void add(const Document& document);

  /// Arguments for import_types(): one, and more only if a type is defined in several ways.
  std::vector<std::string> merged() const;

  const std::vector<Document>& patch_files() const { return patch_files_; }

 private:
  void add_lists(const std::string& place, json::Value document);
  void count_bytes(const std::string& place, std::size_t more);

  std::vector<std::map<std::string, std::string>> rounds_;    // The elements of each list.
  std::map<std::string, std::vector<std::size_t>> versions_;  // Each name's hashes.
  std::vector<Document> patch_files_;
  std::size_t bytes_ = 0;
};

}  // namespace metagraph::cli::importing
