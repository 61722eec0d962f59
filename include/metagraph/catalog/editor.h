// The edits that every plan is made of, and the way from a plan to the store.
#pragma once

#include <span>
#include <vector>

#include "metagraph/catalog/bystanders.h"
#include "metagraph/catalog/events.h"
#include "metagraph/catalog/links.h"
#include "metagraph/catalog/session.h"
#include "metagraph/graph/change_log.h"
#include "metagraph/graph/tag_sheet.h"
#include "metagraph/graph/workspace.h"

namespace metagraph::catalog {

/// One plan: a pure function of a request and the session's snapshot, until commit().
class Editor {
 public:
  /// A change of types passes the types that it leads to as `next`.
  Editor(Session& session, Arena& arena, const types::Registry* next = nullptr);

  Arena& arena() const { return graph_.arena(); }
  graph::Workspace& graph() { return graph_; }
  graph::TagSheet& tags() { return tags_; }
  Bystanders& bystanders() { return bystanders_; }
  Session& session() const { return session_; }
  const types::Registry& types() const { return types_; }
  /// Those, and the next ones if there are any.
  std::span<const types::Registry* const> types_in_play() const {
    return std::span(in_play_).first(in_play_[1] == nullptr ? 1 : 2);
  }
  const types::Type& type_of(const graph::Record& record) const { return types_.at(record.type); }
  const graph::Stamp& stamp() const { return stamp_; }

  /// In any state. Throws Code::EntityNotFound.
  const graph::Record& require(const Guid& guid);

  // These keep the unique index in step, and throw Code::EntityExists if a value is taken.

  const graph::Record& create(const graph::Record& record, std::optional<Guid> guid);
  void save(const graph::Record& record);
  void remove(const graph::Record& record);
  /// Enters one of the record's values in the unique index.
  void hold(const graph::Record& record, const types::Attribute& attribute, Bytes value);
  /// Fetches in one batch what saving or removing these records needs.
  void load_unique_values(std::span<const graph::Record* const> records);

  /// An edge of `link` as `holder` would make it now, not yet added. It is born deleted if
  /// deleting one of its ends would have deleted it.
  graph::Edge draft_edge(const graph::Record& holder, const types::Link& link,
                         const graph::Record& far) const;
  /// Marks the edge as deleted, or removes it if both its ends are of internal types.
  void delete_edge(const graph::Edge& edge);

  /// The active or the deleted edges of an attribute, in no particular order.
  std::vector<LinkedEdge> edges_of(const graph::Record& holder, const types::Attribute& attribute,
                                   bool deleted = false);

  /// For a call about one relationship: what the log says of its ends.
  void log_links_as(graph::Action action) { link_actions_.usual = action; }
  void log_links_as(graph::Action action, const graph::VertexId& end) {
    link_actions_.others[end] = action;
  }

  /// Makes a deleted edge take along the copies of tags that came over it, which usually stay.
  void take_back_copies() { takes_back_copies_ = true; }
  bool takes_back_copies() const { return takes_back_copies_; }

  /// Propagates tags, locks, checks what the plan read, and writes it with its directory and log.
  /// False means that another writer got in the way, and that a new plan is needed.
  bool commit(graph::Origin origin) { return commit(origin, directory_changes(graph_, types_)); }
  bool commit(graph::Origin origin, const DirectoryChanges& directory);
  /// After commit(): how many tags and copies that users see have come, changed or gone.
  std::int64_t tags_changed() const { return tags_changed_; }
  /// After commit(): none if there was nothing to write.
  std::optional<kcv::ChangeId> change() const { return change_; }

 private:
  void index(const graph::Record* before, const graph::Record* after);

  Session& session_;
  const types::Registry& types_;
  graph::Stamp stamp_;
  std::array<const types::Registry*, 2> in_play_;
  graph::Workspace graph_;
  graph::TagSheet tags_{graph_};
  Bystanders bystanders_;
  std::int64_t tags_changed_ = 0;
  LinkActions link_actions_;
  bool takes_back_copies_ = false;
  std::optional<kcv::ChangeId> change_;
};

/// Makes plans with `plan(Editor&)` until one commits, and returns that one's result.
template <typename Plan>
auto write(Session& session, Arena& arena, Plan plan,
           graph::Origin origin = graph::Origin::Entities) {
  for (;;) {
    Editor editor(session, arena);
    auto result = plan(editor);
    if (editor.commit(origin)) return result;
  }
}

}  // namespace metagraph::catalog
