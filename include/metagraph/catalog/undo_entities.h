// The part of an undo (undo_plan.h) that decides which entities go, come back or change.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/effects.h"
#include "metagraph/catalog/revert.h"

namespace metagraph::catalog {

/// Whether they are the same in all that a caller sets, their places in arrays aside.
bool say_the_same(const graph::Edge& a, const graph::Edge& b);

Conflict conflict_at(const types::Registry& types, const graph::Record& record,
                     Conflict::Reason reason, std::string part = {});

class EntityUndo {
 public:
  /// The editor must have the records of all the entities and ends of edges in `effects`.
  EntityUndo(Editor& editor, const Effects& effects, Undone& undone)
      : editor_(editor), graph_(editor.graph()), effects_(effects), undone_(undone) {}

  /// Before the plan has changed anything: finds which of the entities that were made can go.
  void survey();
  /// Deletes those, and gives the others their old states and values.
  void apply();

  /// Whether it was made, and is to go.
  bool goes(const graph::VertexId& id) const { return going_.contains(id); }
  /// Whether it has been reported as a whole, because it should go or come back but cannot.
  bool is_held(const graph::VertexId& id) const { return held_.contains(id); }
  /// As the plan has it. nullptr if there is none.
  const graph::Record* present(const graph::VertexId& id) const;

 private:
  using Dependents = std::multimap<graph::VertexId, graph::VertexId>;

  bool is_edited(const graph::Record& now, const Effect<graph::Record>& effect);
  bool has_other_tags(const graph::VertexId& id);
  bool has_other_edges(const graph::VertexId& id, const Effect<graph::Record>& effect);
  Dependents owners_by_child(std::optional<graph::Edge> Effect<graph::Edge>::*side) const;
  void hold(const graph::Record& record, Conflict::Reason reason);

  void draft(const graph::VertexId& id, const Effect<graph::Record>& effect);
  bool comes_back(const graph::VertexId& id) const;
  bool changes_name(const graph::VertexId& id) const;
  void settle_claims();
  void give_up(const graph::VertexId& id, Conflict::Reason reason);
  void save_drafts();

  Editor& editor_;
  graph::Workspace& graph_;
  const Effects& effects_;
  Undone& undone_;
  bool has_applied_ = false;  // Then an entity that goes and looks active has been removed.
  std::pmr::set<graph::VertexId> going_{&editor_.arena()};
  std::pmr::set<graph::VertexId> held_{&editor_.arena()};
  std::pmr::map<graph::VertexId, graph::Record> drafts_{&editor_.arena()};
};

}  // namespace metagraph::catalog
