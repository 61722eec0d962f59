// Writes the messages that Atlas sends to its topic ATLAS_ENTITIES.
#pragma once

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/catalog/notices.h"

namespace metagraph::formats {

/// An ENTITY_NOTIFICATION_V2 in its envelope. It points into the notice and the arena.
json::Value write_notification(const catalog::Notice& notice, Arena& arena);

}  // namespace metagraph::formats
