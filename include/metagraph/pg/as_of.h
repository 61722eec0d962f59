// The argument as_of, which several functions have.
#pragma once

#include "metagraph/catalog/past.h"
#include "metagraph/catalog/screened_session.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {

/// Reads the call's tenant as of the time in `argument`, or as it is if that is NULL.
inline void reading_as_of(const Call& call, int argument,
                          const std::function<void(catalog::Session&)>& read,
                          catalog::Hidden hidden = catalog::Hidden::Absent) {
  reading(call.tenant(), [&](catalog::Session& present) {
    if (!call.is_null(argument)) return as_of(present, call.instant(argument).us, read, hidden);
    catalog::ScreenedSession shown(present, hidden);
    read(shown);
  });
}

}  // namespace metagraph::pg
