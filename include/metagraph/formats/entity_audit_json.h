// An entity's history as Atlas's audit events.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "metagraph/base/json.h"
#include "metagraph/catalog/session.h"

namespace metagraph::formats {

/// Atlas's parameters. With `sort_by` or an `offset`, `start_key` is ignored and the order is
/// ascending unless `descending`; otherwise the newest come first.
struct AuditQuery {
  std::int64_t count = 0;
  std::string_view start_key;  ///< The eventKey of the first event, or empty.
  std::string_view action;     ///< Empty for all.
  std::optional<std::int64_t> offset;
  /// "user" or "action". Anything else means the order of changes.
  std::optional<std::string_view> sort_by;
  bool descending = false;
};

struct AuditPage {
  json::Value events;
  bool complete = true;  ///< Otherwise it came to where retention or a raw write cut the history.
};

/// Of an entity that is stored or purged. It goes back from the present to the page's last event,
/// or through all of them twice if the newest do not come first. Throws Code::EntityNotFound, or
/// Code::InvalidParameters for an unknown action or a key that is not one of this entity's.
AuditPage read_entity_audit(catalog::Session& session, const Guid& guid, const AuditQuery& query,
                            Arena& arena);

}  // namespace metagraph::formats
