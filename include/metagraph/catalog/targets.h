// What one attribute holds in many entities, whose types descend from the one that has it.
#pragma once

#include <span>
#include <vector>

#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

/// The attribute of `subtype` that stands for an ancestor's `attribute`. nullptr if it is hidden by
/// one of the same name that holds something else.
const types::Attribute* counterpart(const types::Type& subtype, const types::Attribute& attribute);

/// The stored value of that counterpart; null if there is none.
Bytes inherited_value(const types::Registry& types, const graph::Record& record,
                      const types::Attribute& attribute);

struct Target {
  Guid guid;
  std::string_view key;  ///< In a map.
};

enum class Deleted : bool { Excluded, Included };

/// For each record, the entities to which the active edges of `attribute` lead, in the order of an
/// array. A single reference has at most one. It reads the store twice.
std::vector<std::vector<Target>> read_targets(Session& session,
                                              std::span<const graph::Record> records,
                                              const types::Attribute& attribute,
                                              Deleted deleted_targets, Arena& arena);

}  // namespace metagraph::catalog
