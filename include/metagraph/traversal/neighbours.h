// The edges of one entity, of every kind.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "metagraph/catalog/session.h"

namespace metagraph::traversal {

struct Neighbour {
  const graph::Edge* edge = nullptr;
  const types::Attribute* attribute = nullptr;  ///< The start's that shows the edge, if any does.
  const types::Type* relationship = nullptr;    ///< None for a plain reference.
  graph::Direction direction = graph::Direction::Out;  ///< As oriented() gives it.
  const graph::Record* record = nullptr;
};

/// Each edge once. With `attribute` it reads only that one's edges, and gives them in its order.
/// The start may be in any state. Throws Code::EntityNotFound or Code::UnknownAttribute.
std::pmr::vector<Neighbour> read_neighbours(catalog::Session& session, const Guid& guid,
                                            std::optional<std::string_view> attribute,
                                            bool include_deleted, Arena& arena);

}  // namespace metagraph::traversal
