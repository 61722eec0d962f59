// Reads relationships, active and deleted, a batch at a time. entity_cursor.h has the rules.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "metagraph/catalog/entity_cursor.h"
#include "metagraph/catalog/relationships.h"

namespace metagraph::catalog {

class RelationshipCursor {
 public:
  /// On Guid, TypeName, and the guids and qualified names of the ends. With only a TypeName, it
  /// scans the entities that could be the source.
  explicit RelationshipCursor(Restrictions restrictions) : restrictions_(std::move(restrictions)) {}

  bool done() const {
    return started_ && guids_.empty() && edges_.done() && (!ends_ || ends_->done());
  }

  /// Looks at about `size` edges, and returns those that are selected, which may be none.
  std::vector<Relationship> next(Session& session, std::size_t size, Arena& arena);

 private:
  void start(Session& session);
  /// The restrictions on the end that sees an edge in `direction`, as those of an entity.
  Restrictions on_end(graph::Direction direction) const;
  bool is_selected(const types::Registry& types, const Relationship& relationship) const;

  Restrictions restrictions_;
  bool started_ = false;
  std::deque<Bytes> guids_;
  std::optional<EntityCursor> ends_;  // Those from which the edges are read.
  EdgeCursor edges_;
};

}  // namespace metagraph::catalog
