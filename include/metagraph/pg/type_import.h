// What the SQL function import_types does, for other functions that take types.
#pragma once

#include "metagraph/pg/call.h"

namespace metagraph::pg {

/// Adds what the call's tenant lacks of these definitions. The call's result is what changed.
void import_types(Call& call, json::Value definitions);

}  // namespace metagraph::pg
