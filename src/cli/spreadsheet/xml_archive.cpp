#include "metagraph/cli/spreadsheet/xml_archive.h"

#include <expat.h>
#include <zip.h>

#include <cstddef>
#include <cstdlib>
#include <exception>
#include <vector>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"

namespace metagraph::cli::spreadsheet {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

// Expat keeps open tags, unfinished tokens and all names, so a few packed bytes could fill the
// memory. Its allocator takes no argument, but a parser stays on one thread.
constexpr std::size_t kMostParserMemory = std::size_t{4} << 20U;
thread_local std::size_t parser_memory = 0;

struct alignas(std::max_align_t) BlockHeader {
  std::size_t size;
};

BlockHeader* header_of(void* block) {
  return block == nullptr ? nullptr : static_cast<BlockHeader*>(block) - 1;
}

void* resize_block(void* block, std::size_t size) {
  const std::size_t others = parser_memory - (block == nullptr ? 0 : header_of(block)->size);
  if (size > kMostParserMemory - others) return nullptr;
  auto* header =
      static_cast<BlockHeader*>(std::realloc(header_of(block), sizeof(BlockHeader) + size));
  if (header == nullptr) return nullptr;
  header->size = size;
  parser_memory = others + size;
  return header + 1;
}

void free_block(void* block) {
  if (block != nullptr) parser_memory -= header_of(block)->size;
  std::free(header_of(block));
}

constexpr XML_Memory_Handling_Suite kBoundedMemory{
    [](std::size_t size) { return resize_block(nullptr, size); }, resize_block, free_block};

class Parser {
 public:
  Parser(std::string_view part, const XmlHandlers& handlers)
      : part_(part),
        handlers_(handlers),
        parser_(XML_ParserCreate_MM(nullptr, &kBoundedMemory, nullptr), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_start, on_end);
    XML_SetCharacterDataHandler(parser_.get(), on_text);
    XML_SetStartDoctypeDeclHandler(parser_.get(), on_doctype);
  }

  /// An empty piece is the last.
  void feed(std::string_view piece) {
    const XML_Status status =
        XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), piece.empty());
    if (failure_) std::rethrow_exception(failure_);
    if (status == XML_STATUS_OK) return;
    const XML_Error error = XML_GetErrorCode(parser_.get());
    throw_damaged_workbook(
        cat(in_quotes(part_), ": ",
            error == XML_ERROR_NO_MEMORY ? "its markup is too complex" : XML_ErrorString(error)));
  }

 private:
  // An exception must not pass through the library.
  template <typename Step>
  static void guarded(void* self, Step step) {
    auto& parser = *static_cast<Parser*>(self);
    try {
      if (!parser.failure_) step(parser.handlers_);
    } catch (...) {
      parser.failure_ = std::current_exception();
      XML_StopParser(parser.parser_.get(), XML_FALSE);
    }
  }

  static void on_start(void* self, const char* name, const char** attributes) {
    guarded(self, [&](const XmlHandlers& handlers) {
      if (handlers.start) handlers.start({name, attributes});
    });
  }
  static void on_end(void* self, const char* name) {
    guarded(self, [&](const XmlHandlers& handlers) {
      if (handlers.end) handlers.end(without_prefix(name));
    });
  }
  static void on_text(void* self, const char* text, int size) {
    guarded(self, [&](const XmlHandlers& handlers) {
      if (handlers.text) handlers.text({text, static_cast<std::size_t>(size)});
    });
  }
  // The format forbids one, and without it no entity can be defined.
  static void on_doctype(void* self, const char*, const char*, const char*, int) {
    guarded(self, [](const XmlHandlers&) { throw_damaged_workbook("it has a DOCTYPE"); });
  }

  std::string_view part_;
  const XmlHandlers& handlers_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  std::exception_ptr failure_;
};

zip_t* open_archive(std::string_view bytes) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  if (zip_t* archive = zip_open_from_source(source, ZIP_RDONLY, nullptr)) return archive;
  zip_source_free(source);
  throw_damaged_workbook("it is not a whole zip archive");
}

void check_unpacked(std::size_t so_far, std::uint64_t more) {
  if (more <= kMostUnpacked - so_far) return;
  throw Error(Code::LimitExceeded,
              cat("the workbook unpacks to more than ", kMostUnpacked >> 20U, " MB"),
              "Upload it in parts, or as .csv.");
}

}  // namespace

XmlElement::XmlElement(const char* name, const char** attributes)
    : name_(without_prefix(name)), attributes_(attributes) {}

std::string_view XmlElement::operator[](std::string_view attribute) const {
  for (const char** pair = attributes_; pair[0] != nullptr; pair += 2) {
    const std::string_view name = pair[0];
    if (without_prefix(name) == attribute && !name.starts_with("xmlns:")) return pair[1];
  }
  return {};
}

void throw_damaged_workbook(std::string_view problem) {
  throw Error(Code::InvalidFile, cat("the file is not a valid .xlsx workbook: ", problem),
              "Open it in a spreadsheet, and save it as .xlsx or .csv.");
}

XmlArchive::XmlArchive(std::string_view bytes) : archive_(open_archive(bytes), zip_discard) {}

void XmlArchive::parse(const std::string& part, const XmlHandlers& handlers) {
  zip_stat_t declared;
  if (zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &declared) != 0) {
    throw_damaged_workbook(cat("it lacks ", in_quotes(part)));
  }
  check_unpacked(unpacked_, declared.size);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(archive_.get(), declared.index, 0), zip_fclose);
  Parser parser(part, handlers);
  std::vector<char> buffer(std::size_t{64} << 10U);
  for (zip_int64_t size = 1; size > 0;) {
    size = file ? zip_fread(file.get(), buffer.data(), buffer.size()) : -1;
    if (size < 0) throw_damaged_workbook(cat(in_quotes(part), " cannot be unpacked"));
    const std::string_view piece(buffer.data(), static_cast<std::size_t>(size));
    check_unpacked(unpacked_, piece.size());  // The declared size may be a lie.
    unpacked_ += piece.size();
    parser.feed(piece);
  }
}

}  // namespace metagraph::cli::spreadsheet
