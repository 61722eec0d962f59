#include "metagraph/cli/gzip.h"

#include <memory>
#include <stdexcept>

#define ZLIB_CONST
#include <zlib.h>

namespace metagraph::cli {
namespace {

constexpr int kGzipFormat = MAX_WBITS + 16;

const Bytef* bytes_in(std::string_view text) { return reinterpret_cast<const Bytef*>(text.data()); }
Bytef* bytes_in(std::string& text) { return reinterpret_cast<Bytef*>(text.data()); }

}  // namespace

std::optional<std::string> gunzip(std::string_view bytes,
                                  const std::function<void(std::string_view)>& take) {
  z_stream stream{};
  if (inflateInit2(&stream, kGzipFormat) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);
  stream.next_in = bytes_in(bytes);
  stream.avail_in = static_cast<uInt>(bytes.size());
  std::string chunk(64U << 10U, '\0');
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = bytes_in(chunk);
    stream.avail_out = static_cast<uInt>(chunk.size());
    status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END) {
      return stream.msg != nullptr ? stream.msg : "it ends early";
    }
    take({chunk.data(), chunk.size() - stream.avail_out});
  }
  return std::nullopt;
}

std::string gzip(std::string_view text) {
  constexpr int kDefaultMemoryLevel = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipFormat, kDefaultMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, deflateEnd);
  std::string bytes(deflateBound(&stream, text.size()), '\0');
  stream.next_in = bytes_in(text);
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = bytes_in(bytes);
  stream.avail_out = static_cast<uInt>(bytes.size());
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) throw std::runtime_error("gzip failed");
  bytes.resize(stream.total_out);
  return bytes;
}

}  // namespace metagraph::cli
