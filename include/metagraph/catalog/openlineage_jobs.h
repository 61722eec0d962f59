// Makes the entities of a job and its column lineage show what the notes say.
#pragma once

#include "metagraph/catalog/openlineage_datasets.h"

namespace metagraph::catalog::openlineage {

/// Writes the job's datasets too. If neither its notes nor their shapes are new, it leaves the job.
void write_job(std::string_view qualified_name, Check check, Datasets& datasets, Writer& writer,
               Notebook& notebook);

}  // namespace metagraph::catalog::openlineage
