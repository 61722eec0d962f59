#include "metagraph/cli/kafka/bookmark.h"

#include <zlib.h>

#include <algorithm>
#include <chrono>

namespace metagraph::cli::kafka {

Mark Mark::of(std::int64_t offset, std::int64_t time, std::string_view value) {
  using std::chrono::milliseconds;
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(value.data()), value.size());
  return {offset, std::min<std::int64_t>(time, duration_cast<milliseconds>(now).count()),
          static_cast<std::int64_t>(sum) ^ time};
}

Bookmark::Verdict Bookmark::judge(const Mark& record) {
  Verdict verdict = Verdict::New;
  if (last_ && state_ == State::Searching) {
    // A record may have no time.
    if (record.time >= 0 && record.time <= last_->time) return Verdict::Old;
  } else if (last_ && record.offset <= last_->offset) {
    if (record.offset != last_->offset || record.checksum != last_->checksum) {
      state_ = State::Searching;
      return Verdict::Lost;
    }
    verdict = Verdict::Found;
  } else if (last_ && state_ == State::Checking && record.offset > last_->offset + 1) {
    verdict = Verdict::AfterGap;
  }
  state_ = State::Following;
  last_ = record;
  return verdict;
}

}  // namespace metagraph::cli::kafka
