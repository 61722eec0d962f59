#include "metagraph/catalog/links.h"

#include <algorithm>
#include <tuple>

namespace metagraph::catalog {

using graph::Direction;
using graph::Propagation;

std::vector<Lane> lanes_of(const types::Attribute& attribute) {
  std::vector<Lane> lanes;
  const auto add = [&](const types::Link& link, Direction direction) {
    if (std::ranges::none_of(lanes, [&](const Lane& lane) {
          return lane.link->label == link.label && lane.direction == direction;
        })) {
      lanes.push_back({&link, direction});
    }
  };
  for (const types::Link& link : attribute.links) {
    add(link, link.direction);
    if (link.symmetric) add(link, graph::opposite(link.direction));
  }
  return lanes;
}

bool listed_before(const LinkedEdge& a, const LinkedEdge& b) {
  const auto order = [](const LinkedEdge& linked) {
    // Position 0 wraps around to the end.
    const std::uint32_t place = linked.edge->position(linked.lane.direction) - 1;
    return std::tuple(place, linked.edge->created.at, linked.far(), linked.edge->slot);
  };
  return order(a) < order(b);
}

bool is_less_current(const LinkedEdge& a, const LinkedEdge& b) {
  const auto order = [](const graph::Edge& edge) {
    return std::tuple(!edge.deleted, edge.updated.at, edge.guid);
  };
  return order(*a.edge) < order(*b.edge);
}

const types::Attribute* far_attribute(const types::Link& link, const types::Type& far_type) {
  const types::Attribute* attribute = far_type.attribute(link.far_attribute);
  return attribute != nullptr && attribute->is_relationship() ? attribute : nullptr;
}

const types::Attribute* inverse_attribute(const types::Attribute& attribute,
                                          const types::Link& link, const types::Type& far_type) {
  const std::optional<std::string>& name = attribute.def->inverse_ref;
  if (!name || *name == link.far_attribute) return nullptr;
  const types::Attribute* inverse = far_type.attribute(*name);
  return inverse != nullptr && !inverse->links.empty() ? inverse : nullptr;
}

bool dies_with_source(const types::Type& source_type, graph::Symbol label) {
  return std::ranges::any_of(source_type.attributes, [&](const types::Attribute& attribute) {
    return attribute.declared && std::ranges::any_of(attribute.links, [&](const types::Link& link) {
             return link.label == label && link.direction == Direction::Out;
           });
  });
}

Propagation reversed(Propagation propagation) {
  if (propagation == Propagation::OneToTwo) return Propagation::TwoToOne;
  return propagation == Propagation::TwoToOne ? Propagation::OneToTwo : propagation;
}

Propagation default_propagation(const types::Link& link) {
  if (link.relationship == nullptr) return Propagation::None;
  const bool from_end_one = (link.end == 0) == (link.direction == Direction::Out);
  const Propagation between_ends = link.relationship->def.propagate_tags;
  return from_end_one ? between_ends : reversed(between_ends);
}

}  // namespace metagraph::catalog
