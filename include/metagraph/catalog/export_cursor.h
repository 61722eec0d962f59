// Reads an export a few documents at a time. Like the other cursors, it keeps nothing of a session.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/export_selection.h"
#include "metagraph/graph/vertex_numbers.h"

namespace metagraph::catalog {

/// A document takes this many of the entities that its own owns. The rest get documents too.
constexpr std::size_t kMostOwnedPerDocument = 2000;

class ExportCursor {
 public:
  /// It makes the selection.
  ExportCursor(Session& session, const ExportRequest& request);
  ExportCursor(const ExportCursor&) = delete;
  ExportCursor& operator=(const ExportCursor&) = delete;

  bool done() const { return waiting_.empty() && selected_.empty() && unlisted_.empty(); }
  /// Each has one requested entity, and no entity is in two. There may be none before it is done.
  std::vector<Entities> next(Session& session, Arena& arena);

  /// The numbers of the request's items that matched nothing.
  const std::vector<std::size_t>& unmatched_items() const { return unmatched_items_; }
  /// Of the entities so far, by type.
  const std::map<graph::Symbol, std::int64_t>& counts() const { return counts_; }

 private:
  void select(Session& session, const ExportRequest& request);
  void note_unstamped(Session& session);
  std::vector<graph::VertexId> take_roots(Session& session);
  void wait_for_next_type(Session& session);
  void add_owned(Session& session, std::vector<Entities>& documents, Arena& arena);
  std::vector<Entities> changed_among(std::vector<Entities> documents) const;

  std::int64_t changed_since_;
  std::deque<graph::Symbol> unlisted_;  // The types of a whole tenant that are yet to be read.
  std::optional<graph::VertexId> listed_to_;
  std::deque<Selected> selected_;  // In place of those.
  std::deque<graph::VertexId> waiting_;
  Arena arena_;
  graph::VertexNumbers taken_{arena_};
  graph::VertexNumbers unstamped_{arena_};
  std::vector<std::size_t> unmatched_items_;
  std::map<graph::Symbol, std::int64_t> counts_;
};

}  // namespace metagraph::catalog
