// What some tags said at each point of their history.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "metagraph/graph/rewinder.h"

namespace metagraph::catalog {

/// A copy holds no values, so its events take theirs from here.
class TaggingTrail {
 public:
  TaggingTrail(kcv::Store& store, const std::set<graph::TagId>& tags);

  struct Sides {
    std::optional<graph::Tagging> before;
    std::optional<graph::Tagging> after;
  };
  using SidesByTag = std::map<graph::TagId, Sides>;

  /// For those of its tags that `events` are about. Changes must come from newest to oldest.
  SidesByTag around(kcv::ChangeId id, std::span<const graph::Event> events, Arena& arena);

 private:
  void undo();

  Arena arena_;
  std::map<graph::TagId, std::string> values_;  // Empty while a tagging does not exist.
  std::optional<graph::Rewinder> rewinder_;
};

/// The tags that a vertex has, or has had as far as the log goes.
std::set<graph::TagId> tags_ever_held(kcv::Store& store, const graph::VertexId& holder);

}  // namespace metagraph::catalog
