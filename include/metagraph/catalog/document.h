// Entities as a caller sends them. Everything points into the caller's JSON.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "metagraph/base/guid.h"
#include "metagraph/base/json.h"

namespace metagraph::catalog {

/// What only an import may set.
struct SystemFields {
  bool deleted = false;
  bool incomplete = false;
  std::optional<std::int64_t> create_time;
  std::optional<std::int64_t> update_time;
  std::string_view created_by;
  std::string_view updated_by;
  std::string_view home_id;
  bool is_proxy = false;
  std::int64_t provenance_type = 0;
  json::Value tag_blocks;  ///< An array, or null to keep those that are stored.
};

/// A classification. Anything but its type may be absent.
struct TagInput {
  std::string_view type_name;
  json::Value attributes;
  std::optional<bool> propagate;
  json::Value periods;  ///< An array.
  std::optional<bool> leaves_with_source;
  std::string_view source_guid;
};

struct EntityInput {
  std::string_view type_name;
  std::string_view guid;  ///< Empty, temporary or assigned.
  /// The stored entity that it means, whatever its guid and attributes say.
  std::optional<Guid> target;
  /// It changes the attributes that it has, and need not repeat the mandatory ones.
  bool partial = false;
  /// Its relationships are among `attributes`, so a null there clears one.
  bool is_flat = false;
  /// Each of these is an object or null, but `labels` is an array or null.
  json::Value attributes;
  json::Value relationship_attributes;
  json::Value labels;
  json::Value custom_attributes;
  json::Value business_attributes;
  std::vector<TagInput> tags;
  std::int64_t version = 0;
  SystemFields system;
  /// The qualified name that `target` has, for messages.
  std::string_view target_name;
  /// Its own or its document's, for a warning.
  std::vector<std::string_view> misspelt_keys;
  /// The entity must exist and be at this version.
  std::optional<std::int64_t> expected_version;
};

/// Temporary guids mean something only within one document.
struct Document {
  std::vector<EntityInput> entities;
  /// Written only if a reference leads to them, or in an import.
  std::vector<EntityInput> referred;
};

}  // namespace metagraph::catalog
