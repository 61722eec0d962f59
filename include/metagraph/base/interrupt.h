// Lets the host stop a long computation.
#pragma once

namespace metagraph {

/// Called by every loop whose length depends on input or on stored data. It costs a call and a
/// test, and throws whatever the handler throws.
void checkpoint();

/// Installs the function that checkpoint() calls. There is none at first.
void set_checkpoint_handler(void (*handler)());

}  // namespace metagraph
