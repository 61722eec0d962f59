// What an entity lies in, as a column lies in a table.
#pragma once

#include <span>
#include <vector>

#include "metagraph/catalog/session.h"

namespace metagraph::traversal {

/// For each record, the entity at the container's end of an active relationship that it can have
/// only one of, or nullptr. Of several, the one wins that the most specific type declares, and then
/// a composition. It reads the store twice.
std::vector<const graph::Record*> read_containers(catalog::Session& session,
                                                  std::span<const graph::Record> records,
                                                  Arena& arena);

/// The container of an entity, that one's and so on, up to the first repeat. Throws
/// Code::EntityNotFound.
std::vector<const graph::Record*> read_ancestry(catalog::Session& session, const Guid& guid,
                                                Arena& arena);

}  // namespace metagraph::traversal
