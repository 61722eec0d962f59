#include "metagraph/base/hash.h"

#include <bit>

namespace metagraph {
namespace {

constexpr std::uint64_t kKey0 = 0x0706050403020100;
constexpr std::uint64_t kKey1 = 0x0f0e0d0c0b0a0908;

struct SipState {
  std::uint64_t v0 = 0x736f6d6570736575 ^ kKey0;
  std::uint64_t v1 = 0x646f72616e646f6d ^ kKey1 ^ 0xee;
  std::uint64_t v2 = 0x6c7967656e657261 ^ kKey0;
  std::uint64_t v3 = 0x7465646279746573 ^ kKey1;

  void mix(int rounds) {
    for (int round = 0; round < rounds; ++round) {
      v0 += v1;
      v2 += v3;
      v1 = std::rotl(v1, 13) ^ v0;
      v3 = std::rotl(v3, 16) ^ v2;
      v0 = std::rotl(v0, 32) + v3;
      v2 += v1;
      v1 = std::rotl(v1, 17) ^ v2;
      v3 = std::rotl(v3, 21) ^ v0;
      v2 = std::rotl(v2, 32);
    }
  }

  void absorb(std::uint64_t word) {
    v3 ^= word;
    mix(2);
    v0 ^= word;
  }

  std::uint64_t squeeze() {
    mix(4);
    return v0 ^ v1 ^ v2 ^ v3;
  }
};

std::uint64_t little_endian(Bytes bytes) {
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    word |= std::uint64_t{static_cast<std::uint8_t>(bytes[i])} << (8 * i);
  }
  return word;
}

}  // namespace

Digest stable_hash(Bytes bytes) {
  SipState state;
  const std::uint64_t length = bytes.size();
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) state.absorb(little_endian(bytes.substr(0, 8)));
  state.absorb(little_endian(bytes) | (length << 56U));
  state.v2 ^= 0xeeU;
  const std::uint64_t low = state.squeeze();
  state.v1 ^= 0xddU;
  return {low, state.squeeze()};
}

void put_hash(std::string& out, Bytes bytes) {
  const Digest digest = stable_hash(bytes);
  put_ordered(out, digest.low);
  put_ordered(out, digest.high);
}

}  // namespace metagraph
