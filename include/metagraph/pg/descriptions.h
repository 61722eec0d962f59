// Documents of the model "postgres", as JSON, for objects of the host database as they are by now.
// They refer to nothing that the tenant does not track.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "metagraph/pg/query_lineage.h"
#include "metagraph/pg/tracking_map.h"

namespace metagraph::pg {

struct Description {
  Oid object = InvalidOid;
  std::string document;  ///< An array, whose first entity is the object or its query.
};

std::vector<Description> describe_schemas(const Tracked& tracked,
                                          const std::set<std::string>& schemas);

/// A view has a second description, of its query. No lock is kept.
std::vector<Description> describe_relations(const Tracked& tracked, std::span<const Oid> relations);

/// Of the query that made its one output, and so lives and dies with that.
std::string describe_definition(const Tracked& tracked, const QueryLineage& lineage,
                                std::string_view command);

/// Of a query that stands by itself.
std::string describe_query(const Tracked& tracked, const QueryLineage& lineage,
                           std::string_view command, const std::string& name);

}  // namespace metagraph::pg
