// Merges OpenLineage events into the notes.
#pragma once

#include <span>

#include "metagraph/catalog/openlineage_event.h"
#include "metagraph/catalog/openlineage_names.h"

namespace metagraph::catalog::openlineage {

/// What the graph may now be wrong about.
struct Concerned {
  Names jobs;
  Names datasets;  ///< By their main names.
  /// Those of them that a new final event names. They are compared with what is stored, which a
  /// revert or a person may have changed. That takes more reads than comparing notes.
  Names jobs_to_check;
  Names datasets_to_check;
};

/// Notes the symlinks, drops and renames. Returns every name of a dataset that the events concern.
Names merge_names(std::span<const Event> events, Notebook& notebook);

/// Notes all the rest, once those endings are settled: a fact must not meet a namesake's.
Concerned merge_facts(std::span<const Event> events, Notebook& notebook);

}  // namespace metagraph::catalog::openlineage
