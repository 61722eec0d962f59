// Byte strings, and the integers and strings that stored formats are made of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace metagraph {

/// Bytes owned by someone else. They compare as unsigned, a prefix first, like bytea.
using Bytes = std::string_view;

/// Seven bits a byte, least significant first.
void put_varint(std::string& out, std::uint64_t value);
/// A varint in zigzag form, so that small negative numbers are short too.
void put_signed(std::string& out, std::int64_t value);
/// Eight bytes, most significant first, so that bytes sort as numbers do.
void put_ordered(std::string& out, std::uint64_t value);
/// A varint length, then the bytes.
void put_sized(std::string& out, Bytes bytes);

/// Throws Code::DamagedData.
[[noreturn]] void throw_damaged(std::string_view what);

/// Reads what the put_ functions wrote. Reading past the end throws Code::DamagedData.
class ByteReader {
 public:
  explicit ByteReader(Bytes bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }
  Bytes rest() const { return rest_; }

  Bytes take(std::size_t count) {
    if (count > rest_.size()) throw_damaged("a cell ends too early");
    const Bytes taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  std::uint8_t byte() { return static_cast<std::uint8_t>(take(1)[0]); }
  std::uint64_t varint();
  std::int64_t signed_varint();
  std::uint64_t ordered();
  Bytes sized() { return take(varint()); }

 private:
  Bytes rest_;
};

}  // namespace metagraph
