// The plans with which a sync removes what its source has stopped sending.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/provenance.h"

namespace metagraph::catalog {

struct Withdrawal {
  graph::VertexId entity;
  std::span<const Part> parts;  ///< In order. None means the entity itself, with all its parts.
};

struct Removed {
  std::int64_t values = 0;
  std::int64_t edges = 0;
  std::set<graph::VertexId> from;
};

/// Takes the parts out of the scope's claims. A value or an edge goes too if a sync wrote it,
/// nobody has changed it since, and no other claim has it. No entity is deleted.
Removed plan_withdrawals(Editor& editor, const Scope& scope, std::span<const Withdrawal> batch);

/// What may become of an entity that the scope has stopped sending.
enum class Fate : std::uint8_t {
  None,     ///< It is deleted already, or not the scope's.
  Release,  ///< No sync made it, or another scope still sends it.
  Drop,
};

struct Absentee {
  graph::VertexId id;
  Guid guid;
  Fate fate = Fate::None;
  std::vector<graph::VertexId> children;  ///< With Fate::Drop: the active entities that it owns.
};

/// One for each id. It changes nothing.
std::vector<Absentee> survey_absentees(Editor& editor, const Scope& scope,
                                       std::span<const graph::VertexId> ids);

/// Deletes these entities and no others, so that revival.h can bring them back.
void plan_drops(Editor& editor, std::span<const graph::VertexId> ids);

}  // namespace metagraph::catalog
