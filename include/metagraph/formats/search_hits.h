// Writes the entities that a search has found into Atlas's search result.
#pragma once

#include <span>
#include <vector>

#include "metagraph/base/json.h"
#include "metagraph/catalog/session.h"

namespace metagraph::formats {

struct HitDetails {
  /// Beside the header's. An entity whose type lacks one goes without.
  std::vector<std::string_view> attributes;
  bool with_tags = false;
  /// Just `attributes`, as a table, unless one of them holds references.
  bool as_table = false;
};

/// From the parameters of a search, whose filters add the attributes that they test.
HitDetails read_hit_details(json::Value parameters);

/// Adds entities and referredEntities, or else attributes. It adds nothing if there are no records.
void add_hits(json::Object& result, std::span<const graph::Record> records,
              const HitDetails& details, catalog::Session& session, Arena& arena);

}  // namespace metagraph::formats
