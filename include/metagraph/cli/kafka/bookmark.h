// Finds the place in a partition up to which a tenant has taken its records.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace metagraph::cli::kafka {

/// Tells one record from another that a recreated topic has at the same offset.
struct Mark {
  std::int64_t offset = 0;
  std::int64_t time = 0;  ///< In milliseconds since 1970, and never in the future.
  std::int64_t checksum = 0;

  static Mark of(std::int64_t offset, std::int64_t time, std::string_view value);
};

/// Reading starts at the last record that was taken, to see that it is still the same one. If it is
/// not, offsets have lost their meaning, and the first new record is the first with a later time.
class Bookmark {
 public:
  enum class Verdict : std::uint8_t {
    New,
    AfterGap,  ///< New, but the broker no longer has some records before it.
    Found,     ///< The last record that was taken.
    Old,
    Lost,  ///< The partition is not the one that was read. It must be read from its start.
  };

  /// Without a mark, every record is new.
  explicit Bookmark(std::optional<Mark> last) : last_(last) {}

  /// For each record that the broker sends, in turn.
  Verdict judge(const Mark& record);

 private:
  enum class State : std::uint8_t { Checking, Searching, Following };

  std::optional<Mark> last_;
  State state_ = State::Checking;
};

}  // namespace metagraph::cli::kafka
