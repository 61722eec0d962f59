// The part of verify() that follows tags along edges.
#pragma once

#include "metagraph/catalog/verify.h"

namespace metagraph::catalog {

/// Reports each entity that lacks the copy of a tag that can cross to it.
void verify_propagation(Session& session, const FaultVisitor& report);

}  // namespace metagraph::catalog
