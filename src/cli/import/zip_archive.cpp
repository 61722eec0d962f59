#include "metagraph/cli/import/zip_archive.h"

#include <minizip/unzip.h>

#include <algorithm>
#include <array>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"

namespace metagraph::cli::importing {
namespace {

// Exports shrink to between a half and a fiftieth, and a run of one byte to a thousandth.
constexpr std::uint64_t kMostRatio = 200;
constexpr std::uint64_t kAlwaysAllowed = 16U << 20U;

struct Header {
  unz_file_info64 info{};
  std::string path;
};

// With Windows's separators made slashes.
bool read_header(unzFile zip, Header& header) {
  std::array<char, 1024> path;
  if (unzGetCurrentFileInfo64(zip, &header.info, path.data(), path.size(), nullptr, 0, nullptr,
                              0) != UNZ_OK ||
      header.info.size_filename >= path.size()) {
    return false;
  }
  header.path.assign(path.data(), header.info.size_filename);
  std::ranges::replace(header.path, '\\', '/');
  return true;
}

std::uint64_t size_in_directory(const unz_file_info64& info) {
  constexpr std::uint64_t kFixedPart = 46;
  return kFixedPart + info.size_filename + info.size_file_extra + info.size_file_comment;
}

bool leaves_archive(std::string_view path) {
  return path.starts_with('/') || cat('/', path, '/').find("/../") != std::string::npos;
}

// A ZIP does not say reliably how its names are encoded.
std::string printable(std::string path) {
  std::ranges::replace_if(
      path, [](char c) { return static_cast<signed char>(c) < ' '; }, '?');
  return path;
}

}  // namespace

ZipArchive::ZipArchive(std::string name, std::FILE& file)
    : name_(std::move(name)), zip_(nullptr, unzClose) {
  if (std::fseek(&file, 0, SEEK_END) != 0) {
    throw Error(Code::InvalidFile, "a ZIP cannot come from a pipe", "Save it, and name the file.");
  }
  size_ = static_cast<std::uint64_t>(ftello(&file));
  zlib_filefunc64_def functions{};
  fill_fopen64_filefunc(&functions);
  functions.opaque = &file;
  functions.zopen64_file = [](void* open, const void*, int) { return open; };
  functions.zclose_file = [](void*, void*) { return 0; };
  zip_.reset(unzOpen2_64("", &functions));
  if (!zip_) throw_damaged("it has no directory at its end");
}

void ZipArchive::list(const std::function<void(const std::string&, Entry)>& take) {
  unz_global_info64 whole{};
  unzGetGlobalInfo64(zip_.get(), &whole);
  std::uint64_t allowed = std::max(kAlwaysAllowed, kMostRatio * size_);
  Header header;
  // The declared count is only a lower bound: some writers stop counting at 65,535.
  std::uint64_t count = 0;
  for (Entry entry = unzGetOffset64(zip_.get()); unzSetOffset64(zip_.get(), entry) == UNZ_OK;
       entry += size_in_directory(header.info), ++count) {
    if (!read_header(zip_.get(), header)) throw_damaged("its directory cannot be read");
    if (leaves_archive(header.path)) {
      throw Error(Code::InvalidFile, cat(name_, ": the entry ", in_quotes(printable(header.path)),
                                         " leads out of the archive"));
    }
    if ((header.info.flag & 1U) != 0) {
      throw Error(Code::InvalidFile, cat(name_, ": it is encrypted"), "Zip it without a password.");
    }
    // The library never gives more of an entry than its declared size.
    if (header.info.uncompressed_size > allowed) {
      throw Error(Code::LimitExceeded,
                  cat(name_, ": it unpacks to more than ", kMostRatio, " times its size"),
                  "If it is genuine, zip it again without compression.");
    }
    allowed -= header.info.uncompressed_size;
    take(header.path, entry);
  }
  if (count < whole.number_entry) throw_damaged("its directory cannot be read");
}

void ZipArchive::read(Entry entry,
                      const std::function<void(const std::string&, const ByteSource&)>& use) {
  Header header;
  if (unzSetOffset64(zip_.get(), entry) != UNZ_OK || !read_header(zip_.get(), header)) {
    throw_damaged("its directory cannot be read");
  }
  const std::string path = printable(header.path);
  const auto check = [&](bool is_sound) {
    if (!is_sound) throw_damaged(cat(in_quotes(path), " cannot be unpacked"));
  };
  check(unzOpenCurrentFile(zip_.get()) == UNZ_OK);
  use(cat(name_, ", ", path), [&](std::span<char> buffer) {
    const int size = unzReadCurrentFile(zip_.get(), buffer.data(), buffer.size());
    // Closing compares the checksum, but only if all was read.
    check(size > 0 ||
          (size == 0 && unzeof(zip_.get()) == 1 && unzCloseCurrentFile(zip_.get()) == UNZ_OK));
    return static_cast<std::size_t>(size);
  });
}

void ZipArchive::throw_damaged(std::string_view problem) const {
  throw Error(Code::InvalidFile, cat(name_, ": the ZIP is cut short or damaged: ", problem),
              "Copy or export it again.");
}

}  // namespace metagraph::cli::importing
