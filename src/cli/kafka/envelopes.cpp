#include "metagraph/cli/kafka/envelopes.h"

#include <openssl/evp.h>

#include <climits>
#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>

#include "metagraph/base/text.h"
#include "metagraph/cli/file_text.h"
#include "metagraph/cli/gzip.h"
#include "metagraph/cli/random_token.h"

namespace metagraph::cli::kafka {
namespace {

constexpr std::size_t kLongestId = 200;
constexpr std::size_t kRoomForEnvelope = 512;

// Keeps the members of the outermost object that tell of its packing.
class EnvelopeReader final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Envelope envelope;

  bool null() override { return scalar(); }
  bool boolean(bool /*value*/) override { return scalar(); }
  bool binary(binary_t& /*value*/) override { return scalar(); }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return scalar(); }
  bool number_unsigned(std::uint64_t value) override {
    return number_integer(static_cast<std::int64_t>(std::min<std::uint64_t>(value, INT_MAX)));
  }
  bool number_integer(std::int64_t value) override {
    if (is_at("msgSplitIdx")) envelope.piece = value;
    if (is_at("msgSplitCount")) envelope.pieces = value;
    return scalar();
  }
  bool string(std::string& value) override {
    if (is_at("msgCompressionKind")) envelope.is_compressed = value == "GZIP";
    if (is_at("msgId")) envelope.id = value;
    if (is_at("message")) envelope.content = value;
    return scalar();
  }
  bool key(std::string& name) override {
    if (depth_ == 1) key_ = name;
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return go(1); }
  bool end_object() override { return go(-1); }
  bool start_array(std::size_t /*size*/) override { return scalar() && go(1); }
  bool end_array() override { return go(-1); }

  // The library's own text would quote the bytes at fault.
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const bool is_encoding = std::strstr(error.what(), "ill-formed UTF-8") != nullptr;
    throw Unreadable(
        cat("the message is not ", is_encoding ? "UTF-8" : "JSON", " at byte ", position));
  }

 private:
  bool is_at(std::string_view name) const { return depth_ == 1 && key_ == name; }
  bool scalar() const {
    if (depth_ == 0) throw Unreadable("the message is not a JSON object");
    return true;
  }
  bool go(int step) {
    depth_ += step;
    return true;
  }

  std::int64_t depth_ = 0;
  std::string key_;
};

unsigned char* bytes_in(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }
const unsigned char* bytes_in(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string from_base64(std::string_view text) {
  const std::unique_ptr<EVP_ENCODE_CTX, void (*)(EVP_ENCODE_CTX*)> decoder(EVP_ENCODE_CTX_new(),
                                                                           EVP_ENCODE_CTX_free);
  if (!decoder) throw std::bad_alloc();
  EVP_DecodeInit(decoder.get());
  std::string bytes(text.size() / 4 * 3 + 3, '\0');
  int size = 0;
  int rest = 0;
  if (EVP_DecodeUpdate(decoder.get(), bytes_in(bytes), &size, bytes_in(text),
                       static_cast<int>(text.size())) < 0 ||
      EVP_DecodeFinal(decoder.get(), bytes_in(bytes) + size, &rest) < 0) {
    throw Unreadable("the packed message is not base64");
  }
  bytes.resize(static_cast<std::size_t>(size) + static_cast<std::size_t>(rest));
  return bytes;
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(bytes_in(text), bytes_in(bytes), static_cast<int>(bytes.size()));
  return text;
}

void require_within(std::size_t size, std::size_t most_bytes) {
  if (size > most_bytes) {
    throw Unreadable(cat("the message unpacks to more than ", most_bytes, " bytes"));
  }
}

std::string gunzip_within(std::string_view bytes, std::size_t most_bytes) {
  std::string text;
  const std::optional<std::string> problem = gunzip(bytes, [&](std::string_view part) {
    require_within(text.size() + part.size(), most_bytes);
    text += part;
  });
  if (problem) throw Unreadable(cat("the compressed message is not gzip: ", *problem));
  return text;
}

}  // namespace

Envelope read_envelope(std::string_view record) {
  // The parser would take it for the end.
  if (const std::size_t zero = record.find('\0'); zero != std::string_view::npos) {
    throw Unreadable(cat("the message is not JSON at byte ", zero + 1));
  }
  EnvelopeReader reader;
  nlohmann::json::sax_parse(past_byte_order_mark(record), &reader);
  Envelope& envelope = reader.envelope;
  if ((envelope.is_compressed || envelope.is_piece()) && envelope.content.empty()) {
    throw Unreadable(R"(the envelope is compressed or split, but its "message" is no text)");
  }
  if (!envelope.is_piece()) return std::move(envelope);
  if (envelope.id.empty() || envelope.id.size() > kLongestId ||
      envelope.id.find('\0') != std::string::npos) {
    throw Unreadable(cat(R"(a piece needs a "msgId" of 1 to )", kLongestId, " bytes"));
  }
  if (envelope.piece < 0 || envelope.piece >= envelope.pieces) {
    throw Unreadable(cat(R"(a piece needs a "msgSplitIdx" from 0 to )", envelope.pieces - 1));
  }
  return std::move(envelope);
}

std::string unpack(std::string_view content, bool is_compressed, std::size_t most_bytes) {
  std::string bytes = from_base64(content);
  if (is_compressed) return gunzip_within(bytes, most_bytes);
  require_within(bytes.size(), most_bytes);
  return bytes;
}

std::vector<std::string> pack(std::string message, std::size_t most_bytes) {
  const std::size_t room = most_bytes - kRoomForEnvelope;
  std::vector<std::string> records;
  if (message.size() <= room) {
    records.push_back(std::move(message));
    return records;
  }
  const std::string content = to_base64(gzip(message));
  const std::string id = random_token(16);
  const std::size_t pieces = (content.size() + room - 1) / room;
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    // Pieces count from 0, but a whole message says 1.
    records.push_back(cat(R"({"version":{"version":"1.0.0","versionParts":[1]},"msgId":")", id,
                          R"(","msgCompressionKind":"GZIP","msgSplitIdx":)",
                          pieces == 1 ? 1 : piece, R"(,"msgSplitCount":)", pieces,
                          R"(,"message":")", content.substr(piece * room, room), "\"}"));
  }
  return records;
}

}  // namespace metagraph::cli::kafka
