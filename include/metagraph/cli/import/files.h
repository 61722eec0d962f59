// Finds the documents in the files that an import takes. Everything here throws Error.
#pragma once

#include <cstdio>
#include <filesystem>
#include <vector>

#include "metagraph/cli/import/request.h"
#include "metagraph/cli/import/splitter.h"

namespace metagraph::cli::importing {

struct FileSinks {
  DocumentSink document;  ///< Of entities, patches or types.
  DocumentSink types;     ///< One that can only be of types.
  DocumentSink export_info;
  std::function<void(std::string)> warning;
  /// The share of the file that has been read, from 0 to 1, if that is known.
  std::function<void(double)> progress;
};

/// A ZIP in either of Atlas's layouts, JSON or JSON Lines. It keeps 24 bytes for each entry of a
/// ZIP.
void read_file(const std::string& name, std::FILE& file, const ImportRequest& request,
               const FileSinks& sinks);

Document read_whole_file(const std::string& name, std::FILE& file);

/// In Atlas's order: each subfolder and then the folder itself, each before its `patches`.
std::vector<std::filesystem::path> model_files_in(const std::filesystem::path& folder);

}  // namespace metagraph::cli::importing
