// One step along lineage edges, for a whole frontier.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "metagraph/catalog/session.h"
#include "metagraph/graph/reader.h"

namespace metagraph::traversal {

enum class Flow : std::uint8_t { Downstream, Upstream };

/// Which end of a lineage edge a vertex is. An entity whose type descends from both DataSet and
/// Process can be either.
enum class Role : std::uint8_t { Dataset, Process };

/// The active edges by which a walk leaves a vertex in `role`, once `vertex` is filled in. None
/// if the tenant has no such label.
std::optional<graph::EdgeQuery> lineage_query(const types::Registry& types, Flow flow, Role role);

struct Hop {
  std::uint32_t source = 0;  ///< An index into the frontier.
  graph::VertexId far;
};

/// All that a walk over lineage asks of the graph.
class Adjacency {
 public:
  virtual ~Adjacency() = default;

  /// Replaces `hops` with the edges that leave the frontier in `role`, in the frontier's order.
  virtual void expand(std::span<const graph::VertexId> frontier, Flow flow, Role role,
                      std::pmr::vector<Hop>& hops) = 0;
  /// In the same order. They live as long as the call's arena.
  virtual std::span<const graph::Record> records(std::span<const graph::VertexId> ids) = 0;
};

/// Each call is one read of the store.
class StoredAdjacency final : public Adjacency {
 public:
  StoredAdjacency(catalog::Session& session, bool with_deleted_edges, Arena& arena)
      : session_(session), with_deleted_edges_(with_deleted_edges), arena_(arena) {}

  void expand(std::span<const graph::VertexId> frontier, Flow flow, Role role,
              std::pmr::vector<Hop>& hops) override;
  std::span<const graph::Record> records(std::span<const graph::VertexId> ids) override;

 private:
  catalog::Session& session_;
  bool with_deleted_edges_;
  Arena& arena_;
};

/// Leaves out the edges that lead to deleted entities, at the cost of their records.
class ActiveAdjacency final : public Adjacency {
 public:
  ActiveAdjacency(Adjacency& all, Arena& arena) : all_(all), far_ends_(&arena) {}

  void expand(std::span<const graph::VertexId> frontier, Flow flow, Role role,
              std::pmr::vector<Hop>& hops) override;
  std::span<const graph::Record> records(std::span<const graph::VertexId> ids) override {
    return all_.records(ids);
  }

 private:
  Adjacency& all_;
  std::pmr::vector<graph::VertexId> far_ends_;
};

}  // namespace metagraph::traversal
