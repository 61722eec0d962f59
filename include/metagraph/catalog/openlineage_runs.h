// What is kept of a job's runs, which are no entities.
#pragma once

#include "metagraph/catalog/openlineage_event.h"
#include "metagraph/catalog/openlineage_notes.h"

namespace metagraph::catalog::openlineage {

/// Notes an event that has a job. A job event counts as a run that is complete at once.
void note_run(const Event& event, Notebook& notebook);

/// Whether the run of this event, which has a job, is noted as complete.
bool has_completed(const Event& event, Notebook& notebook);

/// The first event of the last run that completed and named any dataset. What the job read or
/// wrote only before that is no longer its lineage.
std::optional<Tick> lineage_begins(const Note& job);

/// {runId, state, startTime, eventTime, facets, inputs, outputs} of the run with the latest event.
/// Null if there was none.
json::Value latest_run(std::string_view job, Notebook& notebook);

}  // namespace metagraph::catalog::openlineage
