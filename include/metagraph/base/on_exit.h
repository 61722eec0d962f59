// Runs a step when its scope ends, however that happens. The step must not throw.
#pragma once

#include <utility>

namespace metagraph {

template <typename Step>
class OnExit {
 public:
  explicit OnExit(Step step) : step_(std::move(step)) {}
  OnExit(const OnExit&) = delete;
  OnExit& operator=(const OnExit&) = delete;
  ~OnExit() { step_(); }

 private:
  Step step_;
};

}  // namespace metagraph
