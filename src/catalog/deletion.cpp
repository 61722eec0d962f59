#include "metagraph/catalog/deletion.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/glossary_deletion.h"
#include "metagraph/catalog/ownership.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/versions.h"

namespace metagraph::catalog {
namespace {

using graph::Direction;
using graph::Edge;
using graph::EdgeQuery;
using graph::Record;
using graph::VertexId;

bool extends_directly(const types::Type& type, std::string_view parent) {
  return std::ranges::find(type.def.super_types, parent) != type.def.super_types.end();
}

// Finds the entities that go together: active ones for a delete, deleted ones for a purge.
class Cascade {
 public:
  Cascade(Editor& editor, bool purging)
      : editor_(editor), graph_(editor.graph()), purging_(purging) {}

  std::vector<const Record*> from(std::span<const VertexId> ids) && {
    add(ids);
    const std::size_t named = victims_.size();
    add(sole_producers());
    for (std::size_t next = 0; next < victims_.size();) {
      const std::size_t level_end = victims_.size();
      load_dependents(std::span(victims_).subspan(next));
      std::vector<VertexId> dependents;
      for (; next < level_end; ++next) {
        const Record& victim = *victims_[next];
        const bool with_lineage = next < named
                                      ? extends_directly(editor_.type_of(victim), "Process")
                                      : producers_.contains(victim.id);
        add_dependents(victim, with_lineage, dependents);
      }
      add(dependents);
    }
    return std::move(victims_);
  }

 private:
  void add(std::span<const VertexId> ids) {
    graph_.load_records(ids);
    for (const VertexId& id : ids) {
      const Record& record = graph_.record(id);
      if (record.deleted == purging_ && met_.insert(id).second) victims_.push_back(&record);
    }
  }

  void load_dependents(std::span<const Record* const> records) {
    std::vector<EdgeQuery> queries;
    std::vector<Guid> softly_owned;
    for (const Record* record : records) {
      std::ranges::copy(softly_owned_by(editor_.type_of(*record), *record),
                        std::back_inserter(softly_owned));
      queries.push_back({.vertex = record->id});
      if (purging_ || editor_.type_of(*record).internal) {
        queries.push_back({.vertex = record->id, .deleted = true});
      }
    }
    graph_.load_edges(queries);
    graph_.load_guids(softly_owned);
  }

  // The far ends of each vertex's output edges, in any state.
  std::vector<std::vector<VertexId>> across_outputs(std::span<const VertexId> ids,
                                                    Direction direction) {
    const graph::Symbol label = editor_.types().symbols().find(kOutputsLabel);
    std::vector<std::vector<VertexId>> ends(ids.size());
    if (label == graph::Symbol::None) return ends;
    std::vector<EdgeQuery> queries;
    for (const VertexId& id : ids) {
      for (const bool deleted : {false, true}) queries.push_back({id, label, direction, deleted});
    }
    graph_.load_edges(queries);
    std::vector<VertexId> all;
    for (std::size_t i = 0; i < queries.size(); ++i) {
      for (const Edge* edge : graph_.edges(queries[i])) {
        all.push_back(ends[i / 2].emplace_back(edge->far(direction)));
      }
    }
    graph_.load_records(all);
    return ends;
  }

  // The processes whose only living output is one of the named datasets.
  std::vector<VertexId> sole_producers() {
    std::vector<VertexId> datasets;
    for (const Record* victim : victims_) {
      if (extends_directly(editor_.type_of(*victim), "DataSet")) datasets.push_back(victim->id);
    }
    std::unordered_multimap<VertexId, VertexId> named_outputs;
    std::vector<VertexId> processes;
    const auto producers = across_outputs(datasets, Direction::In);
    for (std::size_t i = 0; i < datasets.size(); ++i) {
      for (const VertexId& process : producers[i]) {
        if (!named_outputs.contains(process)) processes.push_back(process);
        named_outputs.emplace(process, datasets[i]);
      }
    }

    std::vector<VertexId> sole;
    const auto outputs = across_outputs(processes, Direction::Out);
    for (std::size_t i = 0; i < processes.size(); ++i) {
      const VertexId& named = named_outputs.find(processes[i])->second;
      if (std::ranges::all_of(outputs[i], [&](const VertexId& output) {
            return output == named || graph_.record(output).deleted;
          })) {
        sole.push_back(processes[i]);
        producers_.insert(processes[i]);
      }
    }
    return sole;
  }

  void add_dependents(const Record& victim, bool with_lineage, std::vector<VertexId>& dependents) {
    checkpoint();
    for (const types::Attribute& attribute : editor_.type_of(victim).attributes) {
      if (attribute.soft_reference && attribute.def->owned_ref) {
        add_soft_dependents(victim, attribute, dependents);
      }
      const bool is_lineage = with_lineage && attribute.name() == "columnLineages";
      if (!is_lineage && std::ranges::none_of(attribute.links, &types::Link::owned)) continue;
      for (const bool deleted : {false, true}) {
        if (deleted && !purging_) break;
        for (const LinkedEdge& linked : editor_.edges_of(victim, attribute, deleted)) {
          if (is_lineage || linked.lane.link->owned) dependents.push_back(linked.far());
        }
      }
    }
  }

  void add_soft_dependents(const Record& victim, const types::Attribute& attribute,
                           std::vector<VertexId>& dependents) {
    for (const Guid& guid : soft_targets(attribute, victim)) {
      if (const Record* target = graph_.find(guid)) dependents.push_back(target->id);
    }
  }

  Editor& editor_;
  graph::Workspace& graph_;
  bool purging_;
  std::vector<const Record*> victims_;
  std::unordered_set<VertexId> met_;
  std::unordered_set<VertexId> producers_;
};

// An inverseRef may not leave a mandatory attribute of a survivor empty.
void check_inverses(Editor& editor, std::span<const Record* const> victims) {
  std::unordered_set<VertexId> doomed;
  for (const Record* victim : victims) doomed.insert(victim->id);
  const auto is_doomed = [&](const LinkedEdge& linked) { return doomed.contains(linked.far()); };

  struct Loss {
    const Record* victim;
    const types::Attribute* attribute;
    LinkedEdge linked;
    const types::Attribute* mandatory_inverse = nullptr;
  };
  std::vector<Loss> losses;
  std::vector<VertexId> survivors;
  for (const Record* victim : victims) {
    for (const types::Attribute& attribute : editor.type_of(*victim).attributes) {
      if (!attribute.def->inverse_ref) continue;
      for (const LinkedEdge& linked : editor.edges_of(*victim, attribute)) {
        if (is_doomed(linked)) continue;
        losses.push_back({victim, &attribute, linked});
        survivors.push_back(linked.far());
      }
    }
  }
  editor.graph().load_records(survivors);

  std::vector<EdgeQuery> queries;
  for (Loss& loss : losses) {
    const Record& survivor = editor.graph().record(loss.linked.far());
    const types::Attribute* inverse =
        inverse_attribute(*loss.attribute, *loss.linked.lane.link, editor.type_of(survivor));
    if (inverse == nullptr || inverse->def->is_optional || survivor.deleted) continue;
    loss.mandatory_inverse = inverse;
    for (const Lane& lane : lanes_of(*inverse)) queries.push_back(lane.query(survivor.id));
  }
  editor.graph().load_edges(queries);

  std::set<std::pair<VertexId, const types::Attribute*>> checked;
  for (const auto& [victim, attribute, linked, inverse] : losses) {
    if (inverse == nullptr || !checked.emplace(linked.far(), inverse).second) continue;
    const Record& survivor = editor.graph().record(linked.far());
    editor.graph().require_lock(survivor.id, kcv::LockMode::Edit);
    if (!std::ranges::all_of(editor.edges_of(survivor, *inverse), is_doomed)) continue;
    editor.graph().require_shown(survivor.id);
    throw Error(Code::MandatoryReferenceEmptied,
                cat("deleting ", describe(editor.type_of(*victim), *victim),
                    " would empty the mandatory attribute ", in_quotes(inverse->name()), " of ",
                    describe(editor.type_of(survivor), survivor)));
  }
}

void remove_outright(Editor& editor, const Record& record) {
  for (const bool deleted : {false, true}) {
    for (const Edge* edge : editor.graph().edges({.vertex = record.id, .deleted = deleted})) {
      editor.graph().remove_edge(*edge);
    }
  }
  editor.remove(record);
}

void mark_deleted(Editor& editor, const Record& record) {
  const types::Type& type = editor.type_of(record);
  for (const Edge* edge : editor.graph().edges({.vertex = record.id})) {
    checkpoint();
    if (edge->to != record.id && !dies_with_source(type, edge->label)) continue;
    Edge deleted = *edge;
    deleted.deleted = true;
    deleted.updated = editor.stamp();
    editor.graph().update_edge(*edge, deleted);
  }
  Record deleted = record;
  deleted.deleted = true;
  deleted.updated = editor.stamp();
  editor.save(deleted);
}

std::vector<VertexId> stored_among(Editor& editor, std::span<const Guid> guids) {
  if (guids.empty()) throw Error(Code::InvalidParameters, "no guid was given");
  editor.graph().load_guids(guids);
  std::vector<VertexId> ids;
  for (const Guid& guid : guids) {
    const Record* record = editor.graph().find(guid);
    if (record != nullptr && record->guid == guid) ids.push_back(record->id);
  }
  return ids;
}

std::vector<Record> delete_victims(Editor& editor, std::span<const Record* const> victims) {
  for (const Record* victim : victims) editor.graph().require_shown(victim->id);
  check_inverses(editor, victims);
  GlossaryDeletion glossary(editor, victims);
  editor.load_unique_values(victims);
  std::vector<Record> before;
  for (const Record* victim : victims) {
    before.push_back(*victim);
    (editor.type_of(*victim).internal ? remove_outright : mark_deleted)(editor, *victim);
  }
  glossary.finish();
  return before;
}

}  // namespace

std::vector<Record> plan_delete(Editor& editor, std::span<const VertexId> ids) {
  if (ids.empty()) return {};
  return delete_victims(editor, Cascade(editor, false).from(ids));
}

std::vector<Record> plan_delete_only(Editor& editor, std::span<const VertexId> ids) {
  editor.graph().load_records(ids);
  std::vector<const Record*> victims;
  std::vector<EdgeQuery> queries;
  for (const VertexId& id : ids) {
    const Record* victim = victims.emplace_back(&editor.graph().record(id));
    queries.push_back({.vertex = id});
    if (editor.type_of(*victim).internal) queries.push_back({.vertex = id, .deleted = true});
  }
  editor.graph().load_edges(queries);
  return delete_victims(editor, victims);
}

Mutations delete_entity(Session& session, const Guid& guid,
                        std::optional<std::int64_t> expected_version, Arena& arena) {
  return write(session, arena, [&](Editor& editor) {
    if (expected_version) check_version(editor, editor.require(guid), expected_version);
    return Mutations{.deleted = plan_delete(editor, stored_among(editor, {&guid, 1}))};
  });
}

Mutations delete_entities(Session& session, std::span<const Guid> guids, Arena& arena) {
  return write(session, arena, [&](Editor& editor) {
    return Mutations{.deleted = plan_delete(editor, stored_among(editor, guids))};
  });
}

Mutations purge_entities(Session& session, std::span<const Guid> guids, Arena& arena) {
  return write(session, arena, [&](Editor& editor) {
    Mutations mutations;
    for (const Record* victim : Cascade(editor, true).from(stored_among(editor, guids))) {
      mutations.purged.push_back(*victim);
      remove_outright(editor, *victim);
    }
    return mutations;
  });
}

}  // namespace metagraph::catalog
