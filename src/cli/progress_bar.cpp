#include "metagraph/cli/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "metagraph/base/text.h"
#include "metagraph/formats/render_escape.h"

namespace metagraph::cli {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";
// A line that wraps cannot be erased.
constexpr std::size_t kBarWidth = 25;
constexpr std::size_t kStageWidth = 45;

}  // namespace

ProgressBar::ProgressBar() : is_on_(isatty(STDERR_FILENO) == 1) {}

void ProgressBar::show(std::string_view stage, double share) {
  const int percent = static_cast<int>(100 * std::clamp(share, 0.0, 1.0));
  if (!is_on_ || (percent == percent_ && stage == stage_)) return;
  percent_ = percent;
  stage_ = stage;
  std::string bar(kBarWidth * static_cast<std::size_t>(percent) / 100, '#');
  bar.resize(kBarWidth, '.');
  std::cerr << cat(kEraseLine, '[', bar, "] ", percent, "% ",
                   formats::printable(utf8_prefix(stage, kStageWidth)));
}

void ProgressBar::clear() {
  if (percent_ >= 0) std::cerr << kEraseLine;
  percent_ = -1;
}

}  // namespace metagraph::cli
