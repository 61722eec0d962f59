// Purges, imports and changes of types as Atlas's administrative audit.
#pragma once

#include <cstdint>

#include "metagraph/base/json.h"
#include "metagraph/catalog/session.h"

namespace metagraph::formats {

/// Answers {auditFilters, limit, offset, sortBy, sortOrder} with an array of entries, the newest
/// first unless sortBy is given. It reads the changes of just the page, unless it must test or
/// sort by `params` or `result`. Throws Code::UnknownAttribute, and as read_filter() does.
json::Value search_admin_audit(catalog::Session& session, json::Value parameters, Arena& arena);

/// A page of the headers of what an entry purged. Throws Code::EntityNotFound.
json::Value write_purged_by(catalog::Session& session, const Guid& entry, std::size_t offset,
                            std::size_t limit, Arena& arena);

}  // namespace metagraph::formats
