#include "metagraph/cli/export/sinks.h"

#include <minizip/zip.h>

#include <array>
#include <ctime>
#include <utility>

#include "metagraph/base/text.h"
#include "metagraph/cli/export/file.h"
#include "metagraph/cli/failure.h"

namespace metagraph::cli::exporting {
namespace {

class LinesSink final : public Sink {
 public:
  explicit LinesSink(std::FILE& file) : file_(file) {}

  void add_entity(const std::string& /*guid*/, const std::string& document) override {
    add_line(document);
  }
  void finish(const std::string& types, const std::string& /*info*/) override {
    add_line(types);
    flush(file_);
  }

 private:
  void add_line(const std::string& text) {
    write(file_, text);
    write(file_, "\n");
  }

  std::FILE& file_;
};

void check(int status) {
  if (status != ZIP_OK) throw_unwritable();
}

zipFile open_zip(std::FILE& file) {
  if (std::fseek(&file, 0, SEEK_CUR) != 0) {
    throw Failure(Exit::Usage,
                  "a ZIP cannot go to a pipe\nHINT:  Name a file, or use --format jsonl.");
  }
  zlib_filefunc64_def functions{};
  fill_fopen64_filefunc(&functions);
  functions.opaque = &file;
  functions.zopen64_file = [](void* open, const void*, int) { return open; };
  functions.zclose_file = [](void*, void*) { return 0; };
  zipFile zip = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions);
  if (zip == nullptr) throw_unwritable();
  return zip;
}

// Debian's minizip writes these records only past 4 GB, and so declares 65,535 entries at most.
void write_zip64_end(std::FILE& file, std::uint64_t entries, std::uint64_t directory_start,
                     std::uint64_t directory_size) {
  const std::uint64_t here = directory_start + directory_size;
  std::string end;
  const auto add = [&](const char* signature,
                       std::initializer_list<std::pair<std::uint64_t, unsigned>> numbers) {
    end += signature;
    for (const auto& [number, bytes] : numbers) {
      for (unsigned i = 0; i < bytes; ++i) end += static_cast<char>(number >> (8 * i));
    }
  };
  // Its size, two versions, two disks, the count twice, and the directory.
  add("PK\6\6", {{44, 8},
                 {45, 2},
                 {45, 2},
                 {0, 8},
                 {entries, 8},
                 {entries, 8},
                 {directory_size, 8},
                 {directory_start, 8}});
  // Where that is, and the number of disks.
  add("PK\6\7", {{0, 4}, {here, 8}, {1, 4}});
  // The ordinary end, whose two counts are full.
  add("PK\5\6", {{0, 4}, {UINT32_MAX, 4}, {directory_size, 4}, {directory_start, 4}, {0, 2}});
  if (fseeko(&file, static_cast<off_t>(here), SEEK_SET) != 0) throw_unwritable();
  write(file, end);
}

class ZipSink final : public Sink {
 public:
  explicit ZipSink(std::FILE& file) : file_(file) {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    localtime_r(&now, &local);
    tm_zip& date = stamp_.tmz_date;
    date.tm_year = local.tm_year;
    date.tm_mon = local.tm_mon;
    date.tm_mday = local.tm_mday;
    date.tm_hour = local.tm_hour;
    date.tm_min = local.tm_min;
  }

  void add_entity(const std::string& guid, const std::string& document) override {
    write(*order_, cat(std::exchange(separator_, ","), '"', guid, '"'));
    add_entry(guid + ".json", document);
  }

  void finish(const std::string& types, const std::string& info) override {
    add_order();
    add_entry("atlas-typesdef.json", types);
    add_entry("atlas-export-info.json", info);
    const auto directory_start = static_cast<std::uint64_t>(ftello(&file_));
    check(zipClose(zip_.release(), nullptr));
    if (entries_ >= UINT16_MAX && directory_start < UINT32_MAX) {
      write_zip64_end(file_, entries_, directory_start, directory_size_);
    }
    flush(file_);
  }

 private:
  void begin_entry(const std::string& name) {
    check(zipOpenNewFileInZip(zip_.get(), name.c_str(), &stamp_, nullptr, 0, nullptr, 0, nullptr,
                              Z_DEFLATED, Z_BEST_SPEED));
    constexpr std::size_t kFixedPartInDirectory = 46;
    directory_size_ += kFixedPartInDirectory + name.size();
    ++entries_;
  }

  void append(std::string_view bytes) {
    check(zipWriteInFileInZip(zip_.get(), bytes.data(), bytes.size()));
  }

  void add_entry(const std::string& name, std::string_view content) {
    begin_entry(name);
    append(content);
    check(zipCloseFileInZip(zip_.get()));
  }

  void add_order() {
    if (std::fseek(order_.get(), 0, SEEK_SET) != 0) throw_unwritable();
    begin_entry("atlas-export-order.json");
    append("[");
    std::array<char, BUFSIZ> part{};
    while (std::feof(order_.get()) == 0) {
      append({part.data(), std::fread(part.data(), 1, part.size(), order_.get())});
      if (std::ferror(order_.get()) != 0) throw_unwritable();
    }
    append("]");
    check(zipCloseFileInZip(zip_.get()));
  }

  std::FILE& file_;
  File order_ = temporary_file();
  const char* separator_ = "";
  zip_fileinfo stamp_{};
  std::uint64_t entries_ = 0;
  std::uint64_t directory_size_ = 0;
  std::unique_ptr<void, void (*)(zipFile)> zip_{open_zip(file_),
                                                [](zipFile zip) { zipClose(zip, nullptr); }};
};

}  // namespace

std::unique_ptr<Sink> zip_sink(std::FILE& file) { return std::make_unique<ZipSink>(file); }

std::unique_ptr<Sink> lines_sink(std::FILE& file) { return std::make_unique<LinesSink>(file); }

}  // namespace metagraph::cli::exporting
