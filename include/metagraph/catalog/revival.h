// Brings back the entities that a source's syncs deleted, when it sends them again.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/provenance.h"
#include "metagraph/catalog/request.h"

namespace metagraph::catalog {

class Revival {
 public:
  explicit Revival(const Scope& scope) : scope_(scope) {}

  /// Lists what the source has dropped so far. Once, before any plan.
  void list_dropped(Session& session);

  /// Makes active the dropped entities that items name and no active entity has the name of,
  /// with the edges that others had given them. Returns them in order.
  std::vector<graph::VertexId> plan(Editor& editor, std::span<const Request> requests);

 private:
  using Name = std::pair<graph::Symbol, std::uint64_t>;  // A type, and the hash of a unique key.
  struct Dropped {
    graph::VertexId vertex;
    std::int64_t at = 0;
  };

  void read_names(Editor& editor);
  bool revive(Editor& editor, const graph::Record& record) const;

  Scope scope_;
  Arena arena_;
  std::pmr::vector<graph::VertexId> unread_{&arena_};
  std::pmr::map<Name, Dropped> by_name_{&arena_};
};

}  // namespace metagraph::catalog
