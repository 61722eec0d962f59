#include "metagraph/base/interrupt.h"

namespace metagraph {
namespace {

void (*installed_handler)() = nullptr;

}  // namespace

void checkpoint() {
  if (installed_handler != nullptr) installed_handler();
}

void set_checkpoint_handler(void (*handler)()) { installed_handler = handler; }

}  // namespace metagraph
