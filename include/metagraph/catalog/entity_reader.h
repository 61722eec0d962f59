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
  /// Leaves out a very long array whose edges their other ends show.
  bool is_export = false;
};

struct Entities {
  std::vector<Entity> requested;
  std::vector<Entity> owned;  ///< At any depth, without the requested ones.
};

/// In any state. It reads the store twice per level of ownership. Throws Code::EntityNotFound.
Entities read_entities(Session& session, std::span<const Guid> guids, const ReadOptions& options,
                       Arena& arena);

/// These entities alone, in the same order. They must be distinct.
std::vector<Entity> read_linked(Session& session, std::span<const graph::Record* const> records,
                                const ReadOptions& options, Arena& arena);

/// What they own directly, by edges or soft references. It may repeat some.
std::vector<const graph::Record*> records_owned_by(Session& session, std::span<const Entity> owners,
                                                   Arena& arena);

/// The records of those that have not been purged.
std::vector<graph::Record> surviving_records(kcv::Store& store,
                                             std::span<const graph::VertexId> ids, Arena& arena);

/// Throws Code::EntityNotFound.
graph::Record read_record(Session& session, const Guid& guid, Arena& arena);

}  // namespace metagraph::catalog
