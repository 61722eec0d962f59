// Reads the tags that entities show, a batch at a time. entity_cursor.h has the rules.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "metagraph/catalog/entity_cursor.h"
#include "metagraph/catalog/marks.h"

namespace metagraph::catalog {

class TagCursor {
 public:
  /// On Tag, which is an exact type, and on the holder's Guid and QualifiedName.
  explicit TagCursor(Restrictions restrictions) : restrictions_(std::move(restrictions)) {}

  bool done() const { return started_ && (holders_ ? holders_->done() : tags_.empty()); }

  /// Looks at about `size` entities, and visits each once for each of its selected tags.
  void next(Session& session, std::size_t size, Arena& arena, const TaggedVisitor& visit);

 private:
  void start(const types::Registry& types);
  std::vector<graph::Record> next_holders(Session& session, std::size_t size, Arena& arena);

  Restrictions restrictions_;
  bool started_ = false;
  std::optional<EntityCursor> holders_;
  std::deque<graph::Symbol> tags_;  // Otherwise these are read through their listings,
  std::string column_;              // the first from here on.
};

}  // namespace metagraph::catalog
