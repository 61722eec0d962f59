// Finds the store that a kcv_* function names. Policies do not apply to named stores.
#pragma once

#include <optional>

#include "metagraph/kcv/named_store.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {

/// None unless it is one of the catalog's own.
std::optional<kcv::StoreId> catalog_store(Bytes name);

/// Throws Code::StoreNotFound.
kcv::NamedStore require_named_store(TableSession& session, Bytes name);

/// Changes the store that the call's first argument names, which then cannot be dropped until the
/// transaction ends.
void mutate_named_store(Call& call, const kcv::Mutation& mutation);

}  // namespace metagraph::pg
