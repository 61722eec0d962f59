#include "metagraph/base/guid.h"

#include <charconv>
#include <cstdint>

namespace metagraph {
namespace {

bool dash_before(std::size_t byte) { return byte == 4 || byte == 6 || byte == 8 || byte == 10; }

}  // namespace

Guid Guid::from_bytes(Bytes bytes) {
  Guid guid;
  bytes.copy(guid.bytes_.data(), kSize);
  return guid;
}

std::optional<Guid> Guid::parse(std::string_view text) {
  if (text.size() != kTextSize) return std::nullopt;
  Guid guid;
  const char* next = text.data();
  for (std::size_t i = 0; i < kSize; ++i, next += 2) {
    if (dash_before(i) && *next++ != '-') return std::nullopt;
    std::uint8_t byte = 0;
    if (std::from_chars(next, next + 2, byte, 16).ptr != next + 2) return std::nullopt;
    guid.bytes_[i] = static_cast<char>(byte);
  }
  return guid;
}

std::string Guid::to_string() const { return {spelt().data(), kTextSize}; }

std::array<char, Guid::kTextSize> Guid::spelt() const {
  static constexpr std::string_view kDigits = "0123456789abcdef";
  std::array<char, kTextSize> text{};
  char* next = text.data();
  for (std::size_t i = 0; i < kSize; ++i) {
    if (dash_before(i)) *next++ = '-';
    const auto byte = static_cast<std::uint8_t>(bytes_[i]);
    *next++ = kDigits[byte >> 4U];
    *next++ = kDigits[byte & 0xFU];
  }
  return text;
}

}  // namespace metagraph
