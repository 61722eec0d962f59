// What the log says that a plan did to each entity, and the names under which users see it.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "metagraph/catalog/bystanders.h"
#include "metagraph/graph/change_log.h"
#include "metagraph/graph/tag_sheet.h"
#include "metagraph/graph/workspace.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

/// The events of vertices whose edges alone changed.
struct LinkActions {
  graph::Action usual = graph::Action::Linked;
  std::unordered_map<graph::VertexId, graph::Action> others;
};

/// Each touched vertex gets at least one event, the main one first, and then come those of tags.
std::vector<graph::Event> events_of(std::span<const graph::Touch> touches,
                                    std::span<const graph::TagSheet::Change> tags,
                                    const LinkActions& link_actions, const types::Registry& types,
                                    Bystanders& records);

/// Atlas's name, such as "ENTITY_CREATE".
std::string_view name_of(graph::Action action);
/// The same, except that Atlas's audit has names of its own for what an import does.
std::string_view audit_name_of(graph::Action action, graph::Origin origin);
/// Every result of name_of(), once.
std::vector<std::string_view> action_names();

}  // namespace metagraph::catalog
