// Finds the stored process for each column that a job computes, whatever its name is by now.
#pragma once

#include "metagraph/catalog/openlineage_writer.h"

namespace metagraph::catalog::openlineage {

using NamesByVertex = std::map<graph::VertexId, std::string_view>;

/// `outputs` has the field of each process that `job` is to have, by the process's qualified name.
/// `former` has such a name for the processes whose output the job last called the same.
/// Returns those processes that exist, deleted or not. It retires the others that events made, and
/// hands over those whose field was merged into one of these.
RecordsByName keep_processes(Writer& writer, const graph::Record& job, const RecordsByName& outputs,
                             const NamesByVertex& former);

}  // namespace metagraph::catalog::openlineage
