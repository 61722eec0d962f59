// Reads entities a batch at a time.
//
// This cursor, and those of relationships and tags, keep nothing of a session. Each batch may
// therefore be read in another, provided that all show the same snapshot.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "metagraph/catalog/edge_cursor.h"
#include "metagraph/catalog/restrictions.h"
#include "metagraph/catalog/session.h"
#include "metagraph/catalog/targets.h"

namespace metagraph::catalog {

/// The most that a cursor should be asked for at once.
constexpr std::size_t kLargestBatch = 1000;

struct EntitySelection {
  /// On Guid, TypeName, QualifiedName, Name and, with a `type`, its scalar or single attributes.
  Restrictions restrictions;
  std::optional<std::string> type;      ///< With its subtypes.
  Deleted deleted = Deleted::Included;  ///< Also for the targets of references.
};

/// Whether the entities of `type` and its subtypes are found by an attribute without a scan.
bool can_start_from(const types::Type& type, std::string_view name);

class EntityCursor {
 public:
  explicit EntityCursor(EntitySelection selection) : selection_(std::move(selection)) {}
  EntityCursor(const EntityCursor&) = delete;
  EntityCursor& operator=(const EntityCursor&) = delete;

  const EntitySelection& selection() const { return selection_; }
  bool done() const { return done_; }

  /// Looks at about `size` entities, and returns those that are selected, which may be none.
  /// Throws Code::UnknownEntityType.
  std::vector<graph::Record> next(Session& session, std::size_t size, Arena& arena);

 private:
  void start(const types::Registry& types, const types::Type* root);
  bool is_wanted(const types::Type& type, const types::Type* root) const;
  void scan(Session& session, std::size_t size);
  void add_candidate(const graph::VertexId& id);
  bool preview(Session& session, std::string_view attribute, Bytes value, std::size_t most);
  void look_up(Session& session, std::size_t size);
  void follow_back(Session& session, const types::Attribute& reference, std::size_t size);
  void start_following(Session& session, const types::Attribute& reference);
  void keep_having(Session& session, const Restriction& restriction, const types::Type& root,
                   std::vector<graph::Record>& records, Arena& arena) const;

  EntitySelection selection_;
  bool started_ = false;
  bool done_ = false;
  const Restriction* lead_ = nullptr;  // None in a scan.
  std::deque<Bytes> values_;           // Of the lead, yet to be looked up.
  std::deque<graph::Symbol> types_;    // Those that are wanted, and not yet scanned.
  std::optional<graph::VertexId> scanned_to_;
  std::size_t next_preview_ = 0;
  std::vector<EdgeCursor> referrers_;
  std::unordered_set<graph::VertexId> met_;
  std::deque<graph::VertexId> candidates_;
};

/// Removes up to `size` values from the front of `values`, and returns them as guids.
std::vector<Guid> take_guids(std::deque<Bytes>& values, std::size_t size);

}  // namespace metagraph::catalog
