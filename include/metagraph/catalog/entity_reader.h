// Reads whole entities: their records, what they refer to, and what they own.
#pragma once

#include <span>
#include <vector>

#include "metagraph/catalog/links.h"
#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

struct Related {
  LinkedEdge linked;
  const graph::Record* far = nullptr;
};

/// Deleted edges included, but a single reference has just its active edge or else its latest.
struct LinkContent {
  const types::Attribute* attribute = nullptr;
  std::pmr::vector<Related> related;
};

struct Entity {
  const graph::Record* record = nullptr;
  /// Linking does not rewrite the far end's record, so this also looks at the edges.
  graph::Stamp updated;
  std::pmr::vector<LinkContent> links;
};

struct ReadOptions {
  /// Reads only the records of owned entities, and not what those own.
  bool min_ext_info = false;
  /// Reads only the references that are declared as attributes.
  bool ignore_relationships = false;
};

struct Entities {
  std::vector<Entity> requested;
  std::vector<Entity> owned;  ///< At any depth, without the requested ones.
};

/// In any state. It reads the store twice per level of ownership. Throws Code::EntityNotFound.
Entities read_entities(Session& session, std::span<const Guid> guids, const ReadOptions& options,
                       Arena& arena);

/// Throws Code::EntityNotFound.
graph::Record read_record(Session& session, const Guid& guid, Arena& arena);

}  // namespace metagraph::catalog
