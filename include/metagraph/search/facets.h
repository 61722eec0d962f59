// Counts the matches of a search by type, state, owner and service.
#pragma once

#include <array>
#include <unordered_map>

#include "metagraph/search/field.h"

namespace metagraph::search {

class Facets {
 public:
  /// As Atlas calls them.
  static constexpr std::array<std::string_view, 4> kNames{"__typeName", "__state", "Asset.owner",
                                                          "ServiceType"};

  /// What it returns lives in the arena.
  explicit Facets(Arena& arena) : arena_(arena) {}

  /// The entity must be read at least to its row.
  void add(const Subject& entity);

  struct Count {
    std::string_view value;
    std::int64_t entities = 0;
  };
  /// For an index into kNames, the most frequent first. Values that are not set are left out.
  std::vector<Count> counts(std::size_t facet) const;

 private:
  using Counts = std::pmr::unordered_map<std::string_view, std::int64_t>;

  Arena& arena_;
  std::array<Counts, kNames.size()> counts_{Counts(&arena_), Counts(&arena_), Counts(&arena_),
                                            Counts(&arena_)};
};

}  // namespace metagraph::search
