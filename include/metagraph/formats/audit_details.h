// What Atlas's audit says of an event. The types of the entities need not exist any more.
#pragma once

#include <string>
#include <vector>

#include "metagraph/base/json.h"
#include "metagraph/catalog/history.h"

namespace metagraph::formats {

/// The `details` of each audit event that stands for this one: a phrase, and then mostly JSON.
/// There is one for each business metadata type that changed, and none for the events of
/// relationships or for a term's own side of an assignment, which Atlas does not audit.
std::vector<std::string> write_audit_details(const catalog::Entry& entry,
                                             const catalog::Difference& difference,
                                             const types::Registry& types);

/// The header of a purged entity, without tags and terms.
json::Value write_purged_header(const graph::Record& record, const types::Registry& types,
                                Arena& arena);

}  // namespace metagraph::formats
