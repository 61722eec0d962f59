// Reads vertices and edges in batches, keeping nothing.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/elements.h"
#include "metagraph/kcv/store.h"

namespace metagraph::graph {

/// Each call costs one Store::read unless it says otherwise. Results have an item for each
/// request, in the same order, and live in the arena.
class Reader {
 public:
  Reader(kcv::Store& store, Arena& arena) : store_(store), arena_(arena) {}

  Arena& arena() const { return arena_; }

  /// The records of vertices that edges or indexes name. A missing one is Code::DamagedData.
  std::span<const Record> records(std::span<const VertexId> ids);

  /// Two reads if an import has replaced any of the guids.
  std::vector<std::optional<Record>> records_by_guid(std::span<const Guid> guids);

  /// In order of label, direction and far end.
  std::vector<std::span<const Edge>> edges(std::span<const EdgeQuery> queries);

  /// Cheaper than edges(), for walks that need only the far ends.
  std::vector<std::span<const EdgeEnd>> edge_ends(std::span<const EdgeQuery> queries);

 private:
  std::vector<kcv::Slice> read_records(std::span<const VertexId> ids);
  std::vector<kcv::Slice> read_edges(std::span<const EdgeQuery> queries, bool columns_only);

  kcv::Store& store_;
  Arena& arena_;
};

/// The records of some vertices, each read once however often it is named.
class RecordsById {
 public:
  RecordsById(Reader& reader, std::vector<VertexId> ids);

  /// `id` must be one of them.
  const Record& operator[](const VertexId& id) const;

 private:
  std::span<const Record> records_;
};

}  // namespace metagraph::graph
