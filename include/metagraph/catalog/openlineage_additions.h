// What others have added to the entities that events report, and how it outlives their ends.
#pragma once

#include "metagraph/catalog/editor.h"

namespace metagraph::catalog::openlineage {

/// Whether no event has made the edge.
bool is_addition(const graph::Edge& edge);

/// The value of a string attribute, unless it only repeats what events report: a description their
/// documentation, or an owner the first of their owners. Empty if there is none.
std::string_view added_text(const types::Type& type, const graph::Record& record,
                            std::string_view attribute);

/// Brings back the added edges that went with `record` at its `deletion`, if there is still room.
void restore_additions(Editor& editor, const graph::Record& record, const graph::Stamp& deletion);

/// Moves the direct tags and the added edges of `from` that fit `to`. Returns `to`, not yet saved,
/// with those added texts, labels, custom attributes and business metadata that it had none of.
graph::Record move_additions(Editor& editor, const graph::Record& from, const graph::Record& to);

}  // namespace metagraph::catalog::openlineage
