// The directory: one row per entity, for the questions that hashed keys cannot answer.
// It holds nothing that cannot be rebuilt from the records.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "metagraph/graph/elements.h"
#include "metagraph/graph/workspace.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

/// A hash of an indexable attribute and its value. Matches must be checked against the record.
using ValueKey = std::int32_t;

struct DirectoryRow {
  graph::Symbol type = graph::Symbol::None;
  graph::VertexId vertex;
  bool deleted = false;
  std::optional<std::string_view> qualified_name;
  std::optional<std::string_view> name;
  std::vector<ValueKey> value_keys;

  bool operator==(const DirectoryRow&) const = default;
};

struct DirectoryChanges {
  std::vector<DirectoryRow> added;
  std::vector<DirectoryRow> replaced;
  std::vector<DirectoryRow> removed;
};

class Directory {
 public:
  virtual ~Directory() = default;

  /// Rows are identified by type and vertex.
  virtual void apply(const DirectoryChanges& changes) = 0;

  /// The first `limit` entities of exactly this type after `after`, deleted ones included.
  virtual std::vector<graph::VertexId> list(graph::Symbol type,
                                            std::optional<graph::VertexId> after,
                                            std::size_t limit) = 0;

  /// The active entities of these types that have all of these keys, in no particular order.
  virtual std::vector<graph::VertexId> having(std::span<const graph::Symbol> types,
                                              std::span<const ValueKey> keys) = 0;

  /// The indexes of those of `rows` that it does not have exactly so.
  virtual std::vector<std::size_t> lacking(std::span<const DirectoryRow> rows) = 0;
};

/// Whether the directory has a key for this attribute's value. Unique ones have their own index.
bool has_value_key(const types::Attribute& attribute);
ValueKey value_key(const types::Attribute& attribute, Bytes value);

DirectoryRow directory_row(const types::Type& type, const graph::Record& record);

/// What keeps the directory in step with the workspace's records.
DirectoryChanges directory_changes(const graph::Workspace& graph, const types::Registry& types);

}  // namespace metagraph::catalog
