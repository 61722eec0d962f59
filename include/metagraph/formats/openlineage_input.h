// Reads events of OpenLineage's specification 2-0-2.
#pragma once

#include <vector>

#include "metagraph/base/json.h"
#include "metagraph/catalog/openlineage_event.h"

namespace metagraph::formats {

/// One event, or an array of them. Throws Code::InvalidEvent, naming the place, if what the catalog
/// uses is missing or of the wrong shape, and Code::LimitExceeded. It asks for no producer and no
/// schema URL, which real integrations leave out.
std::vector<catalog::openlineage::Event> read_openlineage_events(json::Value events, Arena& arena);

}  // namespace metagraph::formats
