// How a command fails.
#pragma once

#include <stdexcept>
#include <string>

namespace metagraph::cli {

/// Scripts rely on these numbers.
enum class Exit : int {
  Success = 0,
  Failure = 1,
  Usage = 2,
  NotFound = 3,
  Denied = 4,
  Unreachable = 5,
  Refused = 6,  ///< The input is not valid, or conflicts with what is stored.
};

/// Its text is ready to print, and may have several lines.
class Failure : public std::runtime_error {
 public:
  Failure(Exit exit, const std::string& text) : std::runtime_error(text), exit_(exit) {}
  Exit exit() const { return exit_; }

 private:
  Exit exit_;
};

}  // namespace metagraph::cli
