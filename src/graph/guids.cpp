#include "metagraph/graph/guids.h"

#include <string>

#include "metagraph/base/hash.h"

namespace metagraph::graph {
namespace {

constexpr std::size_t kHeadSize = Guid::kSize - kGuidTailSize;
constexpr unsigned kTailBits = 8 * kGuidTailSize;
constexpr unsigned kLowCounterBits = 38;  // Those after the variant; 12 more follow the version.

// The guid that starts with `head`, and ends `offset` after where a vertex's would.
Guid complete(Bytes head, std::uint32_t offset) {
  std::array<char, Guid::kSize> bytes{};
  head.copy(bytes.data(), kHeadSize);
  std::uint64_t tail = stable_hash(head.substr(0, kHeadSize)).low + offset;
  for (std::size_t i = Guid::kSize; i > kHeadSize; tail >>= 8U)
    bytes[--i] = static_cast<char>(tail);
  return Guid::from_bytes({bytes.data(), bytes.size()});
}

}  // namespace

// The counter's top bit starts clear, so that it cannot wrap.
GuidMaker::GuidMaker(std::int64_t time_ms, std::uint64_t random)
    : time_ms_(time_ms), counter_(random >> 15U) {}

Guid GuidMaker::next() {
  constexpr std::uint64_t kVersion = 0x7000;
  constexpr std::uint64_t kVariant = std::uint64_t{1} << 63U;
  constexpr std::uint64_t kLowCounterMask = (std::uint64_t{1} << kLowCounterBits) - 1;
  ++counter_;
  std::string head;
  put_ordered(head, (static_cast<std::uint64_t>(time_ms_) << 16U) | kVersion |
                        (counter_ >> kLowCounterBits));
  put_ordered(head, kVariant | ((counter_ & kLowCounterMask) << kTailBits));
  return complete(head, 0);
}

std::optional<Guid> edge_guid_at(const VertexId& home, std::uint32_t number) {
  if (number >> kTailBits != 0) return std::nullopt;
  return complete(home.bytes(), number);
}

VertexId home_of(const Guid& edge_guid) { return {complete(edge_guid.bytes(), 0)}; }

}  // namespace metagraph::graph
