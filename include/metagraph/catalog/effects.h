// What some changes did to records, edges and tags, taken together.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>

#include "metagraph/graph/change_log.h"

namespace metagraph::catalog {

template <typename T>
struct Effect {
  std::optional<T> before;  ///< The first of the changes.
  std::optional<T> after;   ///< The last.
};

struct Effects {
  explicit Effects(Arena& arena)
      : records(&arena), edges(&arena), taggings(&arena), seen_deleted(&arena) {}

  graph::Time began = 0;  ///< The first of the changes.
  std::pmr::map<graph::VertexId, Effect<graph::Record>> records;
  /// By guid. An edge that they left deleted has no `after`.
  std::pmr::map<Guid, Effect<graph::Edge>> edges;
  /// Those of a purged source count as absent. Copies are left out.
  std::pmr::map<graph::TagId, Effect<graph::Tagging>> taggings;
  /// The entities, ends of edges among them, that any of the changes found or left deleted.
  std::pmr::set<graph::VertexId> seen_deleted;
};

/// `ids` are changes of entities that the log has, in order. It walks back from the present, and
/// throws Code::NotRevertible if a raw write or retention has cut that way.
Effects read_effects(kcv::Store& store, std::span<const kcv::ChangeId> ids, Arena& arena);

}  // namespace metagraph::catalog
