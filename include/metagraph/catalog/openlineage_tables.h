// Finds the tracked or crawled PostgreSQL tables that events name.
#pragma once

#include "metagraph/catalog/openlineage_event.h"
#include "metagraph/catalog/openlineage_names.h"
#include "metagraph/catalog/openlineage_writer.h"

namespace metagraph::catalog::openlineage {

/// The active pg_relation that DATABASE.SCHEMA.TABLE in a namespace postgres://... means, whatever
/// the host; or nullptr. Events seldom quote names, so a part without quotes is tried as it is
/// written, and then in lower case.
const graph::Record* find_table(Writer& writer, const Name& name);

/// Those of the table's columns with these names that exist, found in the same way.
RecordsByName find_columns(Writer& writer, const graph::Record& table, const Names& names);

}  // namespace metagraph::catalog::openlineage
