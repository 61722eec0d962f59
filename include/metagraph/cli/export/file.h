// The files that an export writes, and the rejects of an import. Everything here throws Failure.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace metagraph::cli::exporting {

using File = std::shared_ptr<std::FILE>;

/// It has no name, and is gone once it is closed.
File temporary_file();

void write(std::FILE& file, std::string_view bytes);
void flush(std::FILE& file);
/// With the reason in errno.
[[noreturn]] void throw_unwritable();

/// Takes the place of `path` only when it is whole. "-", a pipe or a device is written directly.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  std::FILE& file() const { return *file_; }
  void keep();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
  File file_;
};

}  // namespace metagraph::cli::exporting
