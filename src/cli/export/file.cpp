#include "metagraph/cli/export/file.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "metagraph/base/text.h"
#include "metagraph/cli/failure.h"

namespace metagraph::cli::exporting {

namespace fs = std::filesystem;

File temporary_file() {
  std::FILE* file = std::tmpfile();
  if (file == nullptr) throw_unwritable();
  return {file, std::fclose};
}

void write(std::FILE& file, std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), &file) != bytes.size()) throw_unwritable();
}

void flush(std::FILE& file) {
  if (std::fflush(&file) != 0) throw_unwritable();
}

void throw_unwritable() {
  throw Failure(Exit::Failure, cat("cannot write the file: ", std::strerror(errno)));
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  if (path_ == "-") {
    file_ = File(File(), stdout);
    return;
  }
  if (!fs::exists(path_) || fs::is_regular_file(path_)) {
    path_ = fs::weakly_canonical(path_);  // A link stays a link.
    draft_ = cat(path_.string(), ".partial-", getpid());
  }
  std::FILE* file = std::fopen((draft_.empty() ? path_ : draft_).c_str(), "wb");
  if (file == nullptr) {
    throw Failure(Exit::Failure, cat("cannot write ", path_.string(), ": ", std::strerror(errno)));
  }
  file_ = File(file, std::fclose);
  if (!draft_.empty() && fs::exists(path_))
    fs::permissions(draft_, fs::status(path_).permissions());
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void OutputFile::keep() {
  flush(*file_);
  if (draft_.empty()) return;
  if (fsync(fileno(file_.get())) != 0) throw_unwritable();
  fs::rename(draft_, path_);
}

}  // namespace metagraph::cli::exporting
