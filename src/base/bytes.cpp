#include "metagraph/base/bytes.h"

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"

namespace metagraph {

void put_varint(std::string& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7U) out += static_cast<char>(value | 0x80U);
  out += static_cast<char>(value);
}

void put_signed(std::string& out, std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  put_varint(out, value < 0 ? ~(bits << 1U) : bits << 1U);
}

void put_ordered(std::string& out, std::uint64_t value) {
  for (int shift = 56; shift >= 0; shift -= 8) out += static_cast<char>(value >> shift);
}

void put_sized(std::string& out, Bytes bytes) {
  put_varint(out, bytes.size());
  out += bytes;
}

void throw_damaged(std::string_view what) {
  throw Error(Code::DamagedData, cat("the tenant's stored data is damaged: ", what));
}

std::uint64_t ByteReader::varint() {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const std::uint64_t next = byte();
    value |= (next & 0x7FU) << shift;
    if (next < 0x80) return value;
  }
  throw_damaged("a number is too long");
}

std::int64_t ByteReader::signed_varint() {
  const std::uint64_t bits = varint();
  return static_cast<std::int64_t>((bits & 1U) != 0 ? ~(bits >> 1U) : bits >> 1U);
}

std::uint64_t ByteReader::ordered() {
  std::uint64_t value = 0;
  for (const char next : take(8)) value = (value << 8U) | static_cast<std::uint8_t>(next);
  return value;
}

}  // namespace metagraph
