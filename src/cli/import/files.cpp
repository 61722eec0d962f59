#include "metagraph/cli/import/files.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <deque>
#include <utility>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/file_text.h"
#include "metagraph/cli/import/zip_archive.h"

namespace metagraph::cli::importing {
namespace {

namespace fs = std::filesystem;
using Entry = ZipArchive::Entry;

constexpr const char* kOrderFile = "atlas-export-order.json";

std::size_t read_some(const std::string& name, std::FILE& file, std::span<char> buffer) {
  const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), &file);
  if (std::ferror(&file) != 0)
    throw Error(Code::InvalidFile, cat(name, ": ", std::strerror(errno)));
  return size;
}

class ExportReader {
 public:
  ExportReader(const std::string& name, std::FILE& file, const FileSinks& sinks)
      : name_(name), archive_(name, file), sinks_(sinks) {}

  void read(const ImportRequest& request) {
    archive_.list([&](const std::string& path, Entry entry) { note(path, entry); });
    if (others_.empty() && !types_ && !order_) {
      throw Error(Code::InvalidFile, cat(name_, ": the ZIP has no JSON file"));
    }
    read_whole(types_, sinks_.types);
    read_whole(info_, sinks_.export_info);
    const std::deque<Entry> entries = order_ ? listed_entries(request) : all_entries();
    for (std::size_t i = 0; i < entries.size(); ++i) {
      archive_.read(entries[i], [&](const std::string& place, const ByteSource& bytes) {
        // A listed entry is one document, so a damaged one can be rejected alone.
        if (order_) {
          Document document = whole_document(place, bytes);
          if (document.text.empty()) document.text = "null";
          sinks_.document(std::move(document));
        } else {
          split_documents(place, bytes, sinks_.document);
        }
      });
      sinks_.progress(static_cast<double>(i + 1) / static_cast<double>(entries.size()));
    }
  }

 private:
  struct Named {
    std::size_t hash;  // Of its name: millions of names would not fit in memory.
    Entry entry;
  };
  static constexpr Entry kTaken = UINT64_MAX;

  // An export that was unpacked and zipped again may be in a folder, and have a Mac's hidden files.
  void note(std::string_view path, Entry entry) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    if (name.starts_with('.') || path.starts_with("__MACOSX/")) return;
    std::optional<Entry>* single = name == kOrderFile                 ? &order_
                                   : name == "atlas-typesdef.json"    ? &types_
                                   : name == "atlas-export-info.json" ? &info_
                                                                      : nullptr;
    if (single != nullptr && std::exchange(*single, entry)) {
      throw Error(Code::InvalidFile, cat(name_, ": the ZIP has ", name, " twice"),
                  "Give each export a ZIP of its own.");
    }
    if (single == nullptr &&
        (has_ending(name, ".json") || has_ending(name, ".jsonl") || has_ending(name, ".ndjson"))) {
      others_.push_back({StringHash()(name), entry});
    }
  }

  void read_whole(std::optional<Entry> entry, const DocumentSink& sink) {
    if (!entry) return;
    archive_.read(*entry, [&](const std::string& place, const ByteSource& bytes) {
      sink(whole_document(place, bytes));
    });
  }

  std::deque<Entry> all_entries() const {
    std::deque<Entry> entries;
    for (const Named& each : others_) entries.push_back(each.entry);
    return entries;
  }

  std::deque<Entry> listed_entries(const ImportRequest& request) {
    std::ranges::sort(others_, {},
                      [](const Named& each) { return std::pair(each.hash, each.entry); });
    std::deque<Entry> entries;
    std::int64_t position = 0;
    bool has_started = request.start_guid.empty();
    const auto take = [&](const Document& element) {
      const std::string_view guid =
          std::string_view(element.text).substr(1, element.text.size() - 2);
      take_entries(cat(guid, ".json"), entries);
      if (has_started ? position++ == request.start_position && request.start_guid.empty()
                      : guid == request.start_guid) {
        entries.clear();
        has_started = true;
      }
    };
    archive_.read(*order_, [&](const std::string& place, const ByteSource& bytes) {
      split_documents(place, bytes, take);
    });
    if (!has_started || (request.start_guid.empty() && request.start_position >= position)) {
      throw Error(Code::InvalidParameters,
                  cat(name_, ": the entry to start after is not in ", kOrderFile));
    }
    if (const auto unlisted =
            std::ssize(others_) - std::ranges::count(others_, kTaken, &Named::entry)) {
      sinks_.warning(cat(name_, ": left out ", unlisted, " of its files, which ", kOrderFile,
                         " does not list"));
    }
    return entries;
  }

  // Atlas may list an entry twice.
  void take_entries(const std::string& name, std::deque<Entry>& entries) {
    const auto found = std::ranges::equal_range(others_, StringHash()(name), {}, &Named::hash);
    if (found.empty()) {
      throw Error(Code::InvalidFile, cat(name_, ": the ZIP lacks ", in_quotes(name), ", which ",
                                         kOrderFile, " lists"));
    }
    for (Named& each : found) {
      if (each.entry == kTaken) break;
      entries.push_back(std::exchange(each.entry, kTaken));
    }
  }

  const std::string& name_;
  ZipArchive archive_;
  const FileSinks& sinks_;
  std::optional<Entry> order_;
  std::optional<Entry> types_;
  std::optional<Entry> info_;
  std::deque<Named> others_;
};

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::vector<fs::path> paths;
  if (!fs::is_directory(folder)) return paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.path().filename().string().starts_with('.')) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

void read_file(const std::string& name, std::FILE& file, const ImportRequest& request,
               const FileSinks& sinks) {
  std::array<char, 4> first{};
  std::string_view start(first.data(), read_some(name, file, first));
  if (start.empty()) {
    throw Error(Code::InvalidFile, cat(name, ": it is empty"), "What wrote it may have failed.");
  }
  if (start == "PK\5\6") return;  // A ZIP without entries, which the library would not open.
  if (start == "PK\3\4" || (has_ending(name, ".zip") && start.size() < first.size())) {
    ExportReader(name, file, sinks).read(request);
    return;
  }
  struct stat status {};
  const bool has_size = fstat(fileno(&file), &status) == 0 && status.st_size > 0;
  double done = 0;
  const auto bytes = [&](std::span<char> buffer) {
    std::size_t size = std::exchange(start, {}).copy(buffer.data(), buffer.size());
    size += read_some(name, file, buffer.subspan(size));
    done += static_cast<double>(size);
    if (has_size) sinks.progress(done / static_cast<double>(status.st_size));
    return size;
  };
  split_documents(name, bytes, sinks.document);
}

Document read_whole_file(const std::string& name, std::FILE& file) {
  return whole_document(name,
                        [&](std::span<char> buffer) { return read_some(name, file, buffer); });
}

std::vector<fs::path> model_files_in(const fs::path& folder) {
  if (fs::exists(folder / kOrderFile)) {
    throw Error(Code::InvalidFile, cat(folder.string(), ": it is an unpacked export"),
                "Name the ZIP. A folder is read as model files.");
  }
  std::vector<fs::path> folders = sorted_entries(folder);
  std::erase_if(folders, [](const fs::path& path) {
    return path.filename() == "patches" || path.filename().string().starts_with("__");
  });
  folders.push_back(folder);
  std::vector<fs::path> files;
  for (const fs::path& each : folders) {
    for (const fs::path& part : {each, each / "patches"}) {
      for (const fs::path& path : sorted_entries(part)) {
        if (has_ending(path.string(), ".json")) files.push_back(path);
      }
    }
  }
  if (files.empty())
    throw Error(Code::InvalidFile, cat(folder.string(), ": it has no model files"));
  return files;
}

}  // namespace metagraph::cli::importing
