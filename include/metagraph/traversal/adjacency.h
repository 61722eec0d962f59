// The part of a tenant's lineage that walks have read, as nodes that point at each other.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "metagraph/catalog/session.h"
#include "metagraph/graph/vertex_numbers.h"
#include "metagraph/traversal/flow.h"

namespace metagraph::traversal {

/// What a row of lineage shows of an entity.
struct Header {
  graph::VertexId id;
  Guid guid;
  graph::Symbol type = graph::Symbol::None;
  bool deleted = false;
  std::optional<std::string_view> qualified_name;
  std::optional<std::string_view> name;
};

/// A set of the things that can be known of a vertex.
using Parts = std::uint8_t;
constexpr Parts kHeaderPart = 1U << 4U;
constexpr unsigned lane_of(Flow flow, Role role) {
  return 2 * static_cast<unsigned>(flow) + static_cast<unsigned>(role);
}
constexpr Parts lane_part(Flow flow, Role role) { return 1U << lane_of(flow, role); }

struct Node {
  /// For walks: the last one that met it, and its number there.
  std::uint64_t walk = 0;
  graph::Number number = 0;

  Parts known = 0;
  /// The far ends of the edges by which it is left, by lane_of().
  std::array<std::span<Node* const>, 4> lanes;
  Header header;  ///< Its id is always known.
};

/// It reads each part of a vertex once, so all the sessions that it is given must show the same of
/// the vertices that it has not forgotten. After an exception it must be thrown away.
class Adjacency {
 public:
  enum class DeletedEdges : bool { Left, Followed };

  explicit Adjacency(DeletedEdges deleted_edges = DeletedEdges::Left)
      : deleted_edges_(deleted_edges) {}

  bool follows_deleted() const { return deleted_edges_ == DeletedEdges::Followed; }

  /// Nodes, and all that they point to, last as long as this object.
  Node& node(const graph::VertexId& id);
  /// Makes `parts` of the nodes known, in at most one read of the store.
  void load(catalog::Session& session, std::span<Node* const> nodes, Parts parts);
  /// Nothing is known of the vertex any more. That frees no memory.
  void forget(const graph::VertexId& id);

  /// A number that no node has as its `walk` yet.
  std::uint64_t new_walk() { return ++walks_; }

  std::size_t node_count() const { return nodes_.size(); }
  Arena& memory() { return memory_; }

 private:
  void read(catalog::Session& session, std::span<Node* const> nodes, Parts parts, Arena& scratch);
  void set_header(Node& near, kcv::Slice cells, const types::Registry& types);
  std::span<Node* const> far_ends(std::span<const kcv::Slice> slices);

  DeletedEdges deleted_edges_;
  Arena memory_;
  graph::VertexNumbers numbers_{memory_};
  std::pmr::vector<Node*> nodes_{&memory_};  // By number.
  std::uint64_t walks_ = 0;
};

}  // namespace metagraph::traversal
