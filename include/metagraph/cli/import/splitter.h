// Cuts a stream of JSON into documents without parsing them, which is left to the server.
// Everything here throws Error.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "metagraph/base/json.h"

namespace metagraph::cli::importing {

/// The server takes no more in one document.
constexpr std::size_t kLargestDocument = 64U << 20U;

struct Document {
  std::string place;  ///< Its file and line, for messages.
  std::string text;   ///< UTF-8.
};

using DocumentSink = std::function<void(Document)>;

/// Fills `buffer` with the next bytes, and returns how many there are: 0 at the end.
using ByteSource = std::function<std::size_t(std::span<char> buffer)>;

/// If `name` ends in .jsonl or .ndjson, each line is a document, well-formed or not. Otherwise each
/// value is one, or each element of an array. Elements with temporary guids stay in one array.
void split_documents(const std::string& name, const ByteSource& source, const DocumentSink& sink);

/// All of `source`, as one document.
Document whole_document(const std::string& name, const ByteSource& source);

/// Like json::parse(), but it refuses a text whose tree would take hundreds of megabytes.
json::Value parse_document(const Document& document, Arena& arena);

}  // namespace metagraph::cli::importing
