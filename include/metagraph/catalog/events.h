// What the log says that a plan did to each entity, and the names under which users see it.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "metagraph/graph/change_log.h"
#include "metagraph/graph/workspace.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

/// Each vertex gets at least one event, the main one first. One whose edges alone changed gets
/// `link_action`. The records that the plan did not read are read through `neighbours`.
std::vector<graph::Event> events_of(std::span<const graph::Touch> touches,
                                    graph::Action link_action, const types::Registry& types,
                                    kcv::ReadSet& neighbours);

/// Whether events describe the two records alike.
bool same_in_events(const types::Registry& types, const graph::Record& a, const graph::Record& b);

/// Atlas's name, such as "ENTITY_CREATE".
std::string_view name_of(graph::Action action);
/// The same, except that Atlas's audit has names of its own for what an import does.
std::string_view audit_name_of(graph::Action action, graph::Origin origin);
/// Every result of name_of(), once.
std::vector<std::string_view> action_names();

}  // namespace metagraph::catalog
