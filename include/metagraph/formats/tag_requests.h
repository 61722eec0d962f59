// Atlas's two requests that tag many entities.
#pragma once

#include "metagraph/base/arena.h"
#include "metagraph/base/json.h"
#include "metagraph/catalog/mutations.h"
#include "metagraph/catalog/session.h"

namespace metagraph::formats {

enum class OnFailure : bool { Stop, Skip };

/// For {classification, entityGuids, entityTypeName, entitiesUniqueAttributes}. Returns how many
/// tags came, copies included.
std::int64_t associate_classification(catalog::Session& session, json::Value request,
                                      OnFailure on_failure, catalog::Omissions& omissions,
                                      Arena& arena);

/// For {guidHeaderMap}: finds each entity by its unique attributes, and makes its direct tags those
/// of its header. Returns an array of log lines, which alone tell of what failed.
json::Value set_classifications(catalog::Session& session, json::Value request,
                                catalog::Omissions& omissions, Arena& arena);

}  // namespace metagraph::formats
