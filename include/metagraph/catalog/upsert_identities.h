// Which entity each item of an upsert, and each of its references, stands for.
#pragma once

#include <memory_resource>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "metagraph/catalog/upsert.h"

namespace metagraph::catalog {

/// An item, and what the plan has found out about it so far.
struct UpsertWork {
  std::size_t request;
  std::size_t first_of_request;  ///< Among all the work.
  const Item& item;
  std::pmr::vector<const graph::Record*> targets;  ///< One per reference.
  const graph::Record* record = nullptr;
  Written::Effect effect = Written::Effect::Unchanged;
  bool takes_tags = false;
  bool has_skipped = false;
  std::optional<graph::Stamp> later_stamp;  ///< Imported, if it is all that the record lacks.
  Bytes identified;  ///< The record's attributes once all entities have their unique values.
};

/// Names change hands within a plan, so it knows who had which at each item. It notes renames and
/// skipped references in `plan`.
class Identities {
 public:
  Identities(Editor& editor, const UpsertOptions& options, std::vector<UpsertWork>& work,
             UpsertPlan& plan)
      : editor_(editor),
        graph_(editor.graph()),
        arena_(editor.arena()),
        options_(options),
        work_(work),
        plan_(plan) {}

  /// Fetches in a few batches what the stages need.
  void load();

  // The stages, each of which must be over for all the work before the next begins.

  /// Finds the targets that exist, before any name changes.
  void resolve(UpsertWork& work);
  /// Finds or makes the entity's vertex, and gives it its unique values.
  void identify(UpsertWork& work);
  /// Finds the targets again, now that all the entities exist. Throws if one is missing or misfits.
  void resolve_finally(UpsertWork& work);

  /// Gives `record` the unique values that its entity had after the stages. A later item may have
  /// renamed the entity, and another may have taken the name.
  void keep_unique_values(const UpsertWork& work, graph::Record& record);
  /// Updates the item's entity and effect, and notes the unique values that it gives up.
  void save(UpsertWork& work, const graph::Record& record);

  /// The entities that stand in for missing targets. It may repeat them.
  const std::vector<graph::VertexId>& shells() const { return shells_; }

 private:
  Place place_of(const UpsertWork& work) const;
  const graph::Record* holder_at(Place place, const UniqueName& name, Subtypes subtypes);
  const graph::Record* target_named(const UpsertWork& work, const UniqueName& name,
                                    const graph::Record* stored);
  UpsertWork* later_work_on(const graph::Record& record, const UpsertWork& work);
  void free_names_for(const UpsertWork& work, const Guid& guid);
  Bytes with_values(Bytes fields, std::span<const UniqueValue> values);
  const graph::Record& create(const UniqueName& name, std::optional<Guid> guid, bool deleted,
                              bool incomplete);
  void check_guid_is_clear(const UpsertWork& work) const;
  const graph::Record* stand_in_for(const Reference& reference);

  Editor& editor_;
  graph::Workspace& graph_;
  Arena& arena_;
  const UpsertOptions& options_;
  std::vector<UpsertWork>& work_;
  UpsertPlan& plan_;
  std::unordered_map<Guid, UpsertWork*> last_work_by_guid_;  // Made when it is first needed.
  std::vector<graph::VertexId> shells_;
};

}  // namespace metagraph::catalog
