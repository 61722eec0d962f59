// A line on standard error that shows how far a long command is. It shows only on a terminal.
#pragma once

#include <string>
#include <string_view>

namespace metagraph::cli {

class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// `share` is from 0 to 1.
  void show(std::string_view stage, double share);
  /// Makes room for other output.
  void clear();

 private:
  bool is_on_;
  std::string stage_;
  int percent_ = -1;  // While nothing is shown.
};

}  // namespace metagraph::cli
