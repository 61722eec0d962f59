// The attributes that facets give to datasets, fields and jobs.
#pragma once

#include <map>
#include <set>

#include "metagraph/catalog/openlineage_names.h"
#include "metagraph/catalog/openlineage_writer.h"

namespace metagraph::catalog::openlineage {

/// Null if the note has none of that name, or a deleted one.
json::Value facet_of(const Note& note, std::string_view name, Arena& arena);

/// The tags facet as KEY=VALUE, by the path of their field, which is empty for the whole.
std::map<std::string_view, Names> tags_by_field(const Note& note, Arena& arena);

/// Null for none, which clears an attribute.
json::Value text_or_null(std::string_view text);
json::Value list_or_null(const Names& texts, Arena& arena);

/// Its documentation and reportedTags; and description, unless `stored` has someone else's.
void add_notes(json::Object& attributes, const Writer& writer, const graph::Record* stored,
               std::string_view documentation, const Names& tags);

/// What datasets and jobs have in common. `owner` is kept as `description` is.
json::Object shared_attributes(const Writer& writer, const graph::Record* stored,
                               std::string_view qualified_name, const Note& note);

/// Notes the facets of an entity that came without notes, as from an import.
void adopt_facets(const Writer& writer, const graph::Record& record, Moment when, Note& note);

}  // namespace metagraph::catalog::openlineage
