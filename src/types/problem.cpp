#include "metagraph/types/problem.h"

namespace metagraph::types {

void throw_first_error(const Problems& problems) {
  const Problem* first = nullptr;
  for (const Problem& problem : problems) {
    if (problem.severity != Severity::Error) continue;
    if (first == nullptr || problem.phase < first->phase) first = &problem;
  }
  if (first != nullptr) throw Error(first->code, first->message, first->hint);
}

}  // namespace metagraph::types
