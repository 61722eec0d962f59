// The two forms of an export's file. Everything here throws Failure.
#pragma once

#include <cstdio>
#include <memory>
#include <string>

namespace metagraph::cli::exporting {

/// It takes JSON texts without line ends: the entities, and then the rest at once.
class Sink {
 public:
  virtual ~Sink() = default;

  virtual void add_entity(const std::string& guid, const std::string& document) = 0;
  virtual void finish(const std::string& types, const std::string& info) = 0;
};

/// Atlas's layout, an entry for each document. It keeps 90 bytes for each, and must be able to
/// seek.
std::unique_ptr<Sink> zip_sink(std::FILE& file);

/// A line for each document, and one for the types.
std::unique_ptr<Sink> lines_sink(std::FILE& file);

}  // namespace metagraph::cli::exporting
