// The unique values that entities have given up, by which earlier rows still name them.
#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <utility>

#include "metagraph/catalog/lookup.h"

namespace metagraph::catalog {

using Place = std::pair<std::int64_t, std::size_t>;  ///< A row, and an item of it.

class Renames {
 public:
  explicit Renames(std::pmr::memory_resource* memory = std::pmr::get_default_resource())
      : holders_(memory) {}

  /// `key` is that of the value in the unique index.
  void add(Place place, Bytes key, const graph::Record& holder);
  void add(const Renames& more) { holders_.insert(more.holders_.begin(), more.holders_.end()); }

  /// The first entity to give up a value of `name` at `from` or later.
  std::optional<graph::VertexId> first(Place from, const UniqueName& name,
                                       const types::Registry& types, Subtypes subtypes) const;

 private:
  std::pmr::map<std::pair<std::uint64_t, Place>, graph::Holder> holders_;  // By the key's hash.
};

}  // namespace metagraph::catalog
