// The identifiers of entities, relationships and type definitions.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "metagraph/base/bytes.h"

namespace metagraph {

/// A UUID. Guids order as their bytes do, like PostgreSQL's uuid.
class Guid {
 public:
  static constexpr std::size_t kSize = 16;
  static constexpr std::size_t kTextSize = 36;

  Guid() = default;
  /// `bytes` must be kSize long.
  static Guid from_bytes(Bytes bytes);
  /// Accepts the 36-character form, in either case.
  static std::optional<Guid> parse(std::string_view text);

  Bytes bytes() const { return {bytes_.data(), kSize}; }
  std::string to_string() const;
  /// The same, without an allocation.
  std::array<char, kTextSize> spelt() const;

  bool operator==(const Guid& other) const { return bytes() == other.bytes(); }
  std::strong_ordering operator<=>(const Guid& other) const { return bytes() <=> other.bytes(); }

 private:
  std::array<char, kSize> bytes_{};
};

}  // namespace metagraph

template <>
struct std::hash<metagraph::Guid> {
  std::size_t operator()(const metagraph::Guid& guid) const noexcept {
    return std::hash<std::string_view>{}(guid.bytes());
  }
};
