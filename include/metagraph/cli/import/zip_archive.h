// Reads the entries of a ZIP of any size, in any order. Everything here throws Error.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>

#include "metagraph/cli/import/splitter.h"

namespace metagraph::cli::importing {

class ZipArchive {
 public:
  /// Where an entry is in the archive's directory.
  using Entry = std::uint64_t;

  /// `file` must be able to seek. `name` is for messages.
  ZipArchive(std::string name, std::FILE& file);

  /// It refuses a name that leaves the archive, and an archive that unpacks to far more than JSON
  /// does. It unpacks nothing.
  void list(const std::function<void(const std::string& path, Entry)>& take);

  /// Gives `use` the entry's name for messages, and its bytes, which are checked at their end.
  void read(Entry entry, const std::function<void(const std::string&, const ByteSource&)>& use);

 private:
  [[noreturn]] void throw_damaged(std::string_view problem) const;

  std::string name_;
  std::uint64_t size_ = 0;
  std::unique_ptr<void, int (*)(void*)> zip_;
};

}  // namespace metagraph::cli::importing
