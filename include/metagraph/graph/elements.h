// Vertices and edges. Their text and bytes are views, usually into an arena.
#pragma once

#include <cstdint>
#include <string_view>

#include "metagraph/base/bytes.h"
#include "metagraph/base/guid.h"
#include "metagraph/graph/symbols.h"
#include "metagraph/kcv/store.h"

namespace metagraph::graph {

/// A vertex's key: the guid that its entity was first stored under. An import can later give the
/// entity another guid, so only Record::guid is shown to users.
struct VertexId {
  Guid first_guid;

  Bytes bytes() const { return first_guid.bytes(); }
  bool operator==(const VertexId&) const = default;
  std::strong_ordering operator<=>(const VertexId&) const = default;  // NOLINT(*-use-nullptr)
};

/// When, in milliseconds since 1970, and by whom.
struct Stamp {
  std::int64_t at = 0;
  std::string_view by;

  bool operator==(const Stamp&) const = default;
};

/// All the properties of an entity's vertex.
struct Record {
  VertexId id;
  Guid guid;
  Symbol type = Symbol::None;
  bool deleted = false;
  bool incomplete = false;  ///< A shell, which only a reference has named so far.
  std::int64_t version = 0;
  Stamp created;
  Stamp updated;
  Bytes attributes;  ///< Fields (values.h) by attribute name.
  Bytes extras;      ///< Fields by the numbers in graph::extra.

  bool operator==(const Record&) const = default;
};

/// The field numbers of Record::extras and Edge::extras.
namespace extra {
constexpr Symbol kLabels{1};
constexpr Symbol kCustomAttributes{2};
constexpr Symbol kBusinessAttributes{3};
constexpr Symbol kHomeId{4};
constexpr Symbol kIsProxy{5};
constexpr Symbol kProvenanceType{6};
constexpr Symbol kHistoricalGuids{7};
constexpr Symbol kTagBlocks{8};
constexpr Symbol kDroppedAt{9};  ///< The time of the hook message that deleted it.
constexpr Symbol kSources{10};   ///< What the sources that sync it last sent.
}  // namespace extra

/// How an edge looks from one of its ends.
enum class Direction : std::uint8_t { Out, In };

constexpr Direction opposite(Direction direction) {
  return direction == Direction::Out ? Direction::In : Direction::Out;
}

/// Which way tags flow: between the ends of a relationship type, or along an edge, whose source
/// counts as end one.
enum class Propagation : std::uint8_t { None, OneToTwo, TwoToOne, Both };

/// At most one active edge has a given source, label, target and slot.
struct Edge {
  VertexId from;
  VertexId to;
  Symbol label = Symbol::None;
  /// Tells apart edges between the same pair: a map's key, or a count of repeats in a list.
  Bytes slot;
  Guid guid;
  Symbol relationship = Symbol::None;  ///< None for a reference that no relationship type covers.
  bool deleted = false;
  Propagation propagation = Propagation::None;
  /// Its place, from 1, in the array that each end last sent; 0 if that end sent none.
  std::uint32_t from_position = 0;
  std::uint32_t to_position = 0;
  std::int64_t version = 0;
  Stamp created;
  Stamp updated;
  Bytes attributes;
  Bytes extras;

  /// The end that sees the edge in `direction`, and the other one.
  const VertexId& near(Direction direction) const {
    return direction == Direction::Out ? from : to;
  }
  const VertexId& far(Direction direction) const { return near(opposite(direction)); }
  std::uint32_t position(Direction direction) const {
    return direction == Direction::Out ? from_position : to_position;
  }

  bool operator==(const Edge&) const = default;
};

/// Whether they are the same but for their places in arrays.
inline bool differ_only_in_place(Edge a, const Edge& b) {
  a.from_position = b.from_position;
  a.to_position = b.to_position;
  return a == b;
}

}  // namespace metagraph::graph

template <>
struct std::hash<metagraph::graph::VertexId> {
  std::size_t operator()(const metagraph::graph::VertexId& id) const noexcept {
    return std::hash<metagraph::Guid>{}(id.first_guid);
  }
};
