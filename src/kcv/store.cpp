#include "metagraph/kcv/store.h"

#include <algorithm>
#include <string>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"

namespace metagraph::kcv {

std::string_view store_name(StoreId store) {
  static constexpr std::array kNames{"edgestore", "graphindex", "system_properties", "tx_log",
                                     "named_stores"};
  return kNames[static_cast<std::size_t>(store)];
}

Bytes past_the_end() {
  static constexpr auto kGreatest = [] {
    std::array<char, kMaxNameSize + 1> bytes{};
    bytes.fill('\xff');
    return bytes;
  }();
  return {kGreatest.data(), kGreatest.size()};
}

Bytes past_prefix(Bytes prefix, Arena& arena) {
  const std::size_t last = prefix.find_last_not_of('\xff');
  if (last == Bytes::npos) return past_the_end();
  auto* next = static_cast<char*>(arena.allocate(last + 1, 1));
  prefix.copy(next, last);
  next[last] = static_cast<char>(static_cast<unsigned char>(prefix[last]) + 1);
  return {next, last + 1};
}

void check_name_sizes(std::span<const Entry> entries) {
  for (const Entry& entry : entries) {
    const std::size_t size = std::max(entry.at.key.size(), entry.at.column.size());
    if (size > kMaxNameSize) {
      throw Error(Code::LimitExceeded, cat("a key or column of ", size,
                                           " bytes is longer than the limit of ", kMaxNameSize));
    }
  }
}

}  // namespace metagraph::kcv
