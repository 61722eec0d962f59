// Lineage by Atlas's rules, which differ from those of walk.h: deleted entities and edges count,
// a process appears only if it has an edge on its far side, and an entity that is both a dataset
// and a process keeps the role in which an edge meets it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "metagraph/catalog/session.h"
#include "metagraph/graph/vertex_numbers.h"

namespace metagraph::traversal {

using graph::Number;

/// Both is the union of two walks, neither of which turns round.
enum class LineageDirection : std::uint8_t { Input, Output, Both };

/// It points the way data flows. Its ends are indexes into Lineage::entities.
struct Relation {
  Number from = 0;
  Number to = 0;
  Guid guid;
};

struct Lineage {
  Guid base;
  LineageDirection direction = LineageDirection::Both;
  std::int32_t depth = 0;                   ///< As asked.
  std::span<const graph::Record> entities;  ///< The ends of the relations, and no others.
  std::span<const Relation> relations;      ///< Each once.
  bool has_more = false;                    ///< A greater depth would give more relations.
};

/// `depth` counts processes; 0 or less is unlimited. Throws as read_starts() does.
Lineage read_lineage(catalog::Session& session, const Guid& guid, LineageDirection direction,
                     std::int32_t depth, Arena& arena);

}  // namespace metagraph::traversal
