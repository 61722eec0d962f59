#include "metagraph/traversal/flow.h"

#include "metagraph/catalog/records.h"

namespace metagraph::traversal {

std::optional<graph::EdgeQuery> lineage_query(const types::Registry& types, Flow flow, Role role) {
  const bool inputs = (flow == Flow::Downstream) == (role == Role::Dataset);
  const graph::Symbol label =
      types.symbols().find(inputs ? catalog::kInputsLabel : catalog::kOutputsLabel);
  if (label == graph::Symbol::None) return std::nullopt;
  return graph::EdgeQuery{
      .label = label,
      .direction = role == Role::Process ? graph::Direction::Out : graph::Direction::In};
}

}  // namespace metagraph::traversal
