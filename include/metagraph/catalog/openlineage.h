// What OpenLineage events do to the catalog.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "metagraph/catalog/mutations.h"
#include "metagraph/catalog/openlineage_event.h"
#include "metagraph/catalog/session.h"

namespace metagraph::catalog::openlineage {

/// The user whom the session must act for. It tells the edges that events made from all others.
constexpr std::string_view kAuthor = "OpenLineage";

struct Outcome {
  Mutations mutations;
  std::vector<std::string> warnings;  ///< Of what people had added, and a merge could not keep.
};

/// Makes one change of all the events, or none if the graph shows what they say already. Throws
/// Code::ModelMissing.
Outcome apply_events(Session& session, std::span<const Event> events, Arena& arena);

/// latest_run() of the job with this guid. Throws unless there is such a job.
json::Value read_latest_run(Session& session, const Guid& job, Arena& arena);

}  // namespace metagraph::catalog::openlineage
