// Atlas's ways to fit a large message into Kafka's records: gzip, base64, and pieces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace metagraph::cli::kafka {

/// Says, in UTF-8, why a record holds no message.
class Unreadable : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// What a record says of its packing.
struct Envelope {
  bool is_compressed = false;
  std::int64_t pieces = 1;
  std::string content;  ///< In base64, if it is compressed or a piece.

  // Only for a piece.
  std::string id;
  std::int64_t piece = -1;  ///< From 0.

  bool is_piece() const { return pieces > 1; }
};

/// Throws Unreadable unless all of `record` is a JSON object in UTF-8. It builds no tree.
Envelope read_envelope(std::string_view record);

/// What the content of an envelope, or that of all its pieces, stands for. Throws Unreadable, also
/// as soon as there are more than `most_bytes`.
std::string unpack(std::string_view content, bool is_compressed, std::size_t most_bytes);

/// `message` alone if it fits into a record of `most_bytes`, with room for a key. Otherwise it is
/// compressed, and if need be split.
std::vector<std::string> pack(std::string message, std::size_t most_bytes);

}  // namespace metagraph::cli::kafka
