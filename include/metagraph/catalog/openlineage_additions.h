// What others have added to the entities that events report, and how it outlives their ends.
#pragma once

#include <string>
#include <vector>

#include "metagraph/catalog/editor.h"

namespace metagraph::catalog::openlineage {

/// Whether no event has made the edge.
bool is_addition(const graph::Edge& edge);

/// The value of a string attribute, unless it only repeats what events report: a description their
/// documentation, or an owner the first of their owners or a table's role. Empty if there is none.
std::string_view added_text(const types::Type& type, const graph::Record& record,
                            std::string_view attribute);

/// Brings back the added edges that went with `record` at its `deletion`, if there is still room.
void restore_additions(Editor& editor, const graph::Record& record, const graph::Stamp& deletion);

/// For messages, such as `tag "PII"`.
using Leftovers = std::vector<std::string>;

/// Moves the direct tags and the added edges of `from` that fit `to`. Returns `to`, not yet saved,
/// with its blocks, its labels, and those added texts, custom and business attributes that it
/// lacked. What does not fit goes into `left`.
graph::Record move_additions(Editor& editor, const graph::Record& from, const graph::Record& to,
                             Leftovers& left);

/// What others have added to an entity that has no successor.
Leftovers additions_of(Editor& editor, const graph::Record& record);

}  // namespace metagraph::catalog::openlineage
