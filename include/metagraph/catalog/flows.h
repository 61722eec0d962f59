// The steps that tags can take from entity to entity.
#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "metagraph/catalog/editor.h"

namespace metagraph::catalog {

/// Whether tags can cross an edge from the end that sees it in `direction`, blocks aside.
bool carries_tags(const graph::Edge& edge, graph::Direction direction);

/// Whether an entity of `holder` shows a tag of this type. It passes on the others unseen.
bool may_have_tag(const types::Type& holder, const types::Type& tag);

/// Whether the holder has the tag and lets it spread, blocks aside. An entity that has taken the
/// guid of a purged source does not have that one's tags.
bool passes_on(graph::TagSheet& tags, const graph::Holding& holding);

/// Whether the holder itself keeps the tag from leaving it.
bool is_stopped(Editor& editor, const graph::Holding& holding);

/// With the flow of tags, or against it.
enum class Way : std::uint8_t { Down, Up };

struct Crossing {
  std::size_t start = 0;  ///< An index into the holdings that were asked about.
  graph::Holding far;     ///< The same tag at the other end.
  Guid edge;
};

/// It shows the edges as the editor had them when this was made, and reads each slice once.
class Flows {
 public:
  explicit Flows(Editor& editor);

  /// Each active edge that the tag of a holding can cross from there, with no block in its way.
  /// For lineage it mostly reads the store once.
  std::vector<Crossing> down(std::span<const graph::Holding> holdings);
  /// The same, whatever the holders themselves block.
  std::vector<Crossing> down_edges(std::span<const graph::Holding> holdings);

  /// Each edge by which the tag of a holding can come there from an entity that passes it on.
  std::vector<Crossing> up(std::span<const graph::Holding> holdings);

 private:
  struct Channel {
    graph::Symbol label;
    graph::Direction direction;

    bool operator==(const Channel&) const = default;
  };

  // Where the stored edges of a vertex are among `slices_`, in the order of its channels.
  struct Fetched {
    std::span<const Channel> channels;
    std::size_t first = 0;
  };

  std::span<const Channel> channels_of(graph::Symbol type, Way way);
  void load(std::span<const graph::Holding> holdings, Way way);
  template <typename Visit>
  void for_each_edge(const graph::VertexId& near, Way way, Visit visit) const;
  std::vector<kcv::Slice> read_fronts(std::span<const graph::VertexId> ids);

  Editor& editor_;
  Bytes front_end_;
  std::map<std::pair<graph::Symbol, Way>, std::vector<Channel>> channels_;
  std::array<std::pmr::unordered_map<graph::VertexId, Fetched>, 2> fetched_;  // By way.
  std::vector<kcv::Slice> slices_;
  std::unordered_set<Guid> superseded_;
  std::unordered_multimap<graph::VertexId, std::pair<const graph::Edge*, graph::Direction>>
      planned_;
};

}  // namespace metagraph::catalog
