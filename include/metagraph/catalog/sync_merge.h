// The part of a sync that runs within the plans of a load. It only adds and replaces, and notes
// what was not sent again, for the sweep (sync_sweep.h) to remove once every row is known.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "metagraph/catalog/provenance.h"
#include "metagraph/catalog/request.h"
#include "metagraph/catalog/revival.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/graph/vertex_numbers.h"

namespace metagraph::catalog {

/// By entity, and in order.
using UnsentParts = std::pmr::map<graph::VertexId, std::pmr::vector<Part>>;

class SyncMerge {
 public:
  explicit SyncMerge(const Scope& scope) : scope_(scope), revival_(scope) {}

  /// Once, before any plan.
  void start(Session& session) { revival_.list_dropped(session); }

  /// Before a plan looks for its entities. It forgets any plan that was not settled.
  void begin_plan(Editor& editor, std::span<const Request> requests);
  bool has_revived(const graph::VertexId& id) const;

  /// `record` comes with the values that `item` sent, and leaves with those to store and the claim
  /// to them. `targets` has one for each reference, or nullptr.
  ///
  /// A null counts as not sent. A stored value that differs stays if the source sent the same last
  /// time, or if it is a description that no source sent.
  void merge(Editor& editor, const Item& item, std::span<const graph::Record* const> targets,
             const graph::Record& stored, bool is_new, graph::Record& record);

  /// After the plan has been committed.
  void settle_plan(const UpsertPlan& plan);

  // Of the settled plans.

  bool has_met(const graph::VertexId& id) const { return met_.find(id).has_value(); }
  /// Of an entity that it has met.
  bool has_changed(const graph::VertexId& id) const { return changed_[met_.find(id).value()]; }
  /// What the scope claims of the entities that it sent, but did not send.
  const UnsentParts& unsent() const { return unsent_; }
  std::int64_t revived_count() const { return revived_count_; }

 private:
  Scope scope_;
  Revival revival_;
  std::vector<graph::VertexId> plan_revived_;
  std::vector<std::pair<graph::VertexId, std::vector<Part>>> plan_unsent_;
  Arena arena_;
  graph::VertexNumbers met_{arena_};
  std::vector<bool> changed_;  // By number.
  UnsentParts unsent_{&arena_};
  std::int64_t revived_count_ = 0;
};

}  // namespace metagraph::catalog
