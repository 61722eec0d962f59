// What policies know an entity by.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

struct Profile {
  const types::Type* type = nullptr;
  /// Its qualified name, or else its first unique text, or else nothing.
  std::string_view name;
  /// The types of the tags that it shows, whatever their periods of validity.
  std::vector<const types::Type*> tags;
};

/// Without tags. It points into the record.
Profile profile_of(const types::Type& type, const graph::Record& record);

/// One for each id, which may be an alias. An entity that is purged has the profile that it had
/// last. There is none if the log no longer has that, or the entity's type is gone.
std::vector<std::optional<Profile>> read_profiles(Session& session,
                                                  std::span<const graph::VertexId> ids,
                                                  Arena& arena);

inline std::optional<Profile> read_profile(Session& session, const graph::VertexId& id,
                                           Arena& arena) {
  return read_profiles(session, {&id, 1}, arena)[0];
}

}  // namespace metagraph::catalog
