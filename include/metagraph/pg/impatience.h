// Work that must not cost its statement, or anybody else's, an error.
#pragma once

#include <functional>
#include <optional>

#include "metagraph/pg/guard.h"

namespace metagraph::pg {

enum class Attempt {
  Done,
  Blocked,   ///< By a lock, or because the steps returned false.
  OutOfTime  ///< Half of what was left of statement_timeout has passed.
};

/// Runs `steps` in a subtransaction, which is undone unless the answer is Done. If they are blocked
/// it tries again, for 200 ms or a shorter lock_timeout.
///
/// It pauses between tries, and waits for no lock longer than 4 ms. A longer wait could close a
/// cycle just when another process looks for a deadlock, and the server would end that one.
Attempt attempt_briefly(const std::function<bool()>& steps);

}  // namespace metagraph::pg
