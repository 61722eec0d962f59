#include "metagraph/catalog/sync_sweep.h"

#include <algorithm>
#include <unordered_map>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/link_writer.h"
#include "metagraph/catalog/ownership.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/versions.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/scalars.h"

namespace metagraph::catalog {
namespace {

using graph::Edge;
using graph::EdgeQuery;
using graph::Record;
using graph::VertexId;
using types::Attribute;

// Somebody may have deleted or purged it since the sync began.
const Record* active_record(graph::Workspace& graph, const VertexId& id) {
  const Record* record = graph.known_record(id);
  return record != nullptr && !record->deleted ? record : nullptr;
}

const Attribute* attribute_of(Editor& editor, const Record& record, const Part& part) {
  return editor.type_of(record).attribute(editor.types().symbols().name(part.attribute));
}

std::vector<SentPart> take_parts(Provenance& provenance, const Scope& scope,
                                 std::span<const Part> parts) {
  std::vector<SentPart> taken;
  for (Claim& claim : provenance.claims) {
    if (!scope.covers(claim.scope)) continue;
    const auto leaving = std::ranges::stable_partition(claim.parts, [&](const Part& part) {
      return !parts.empty() && !std::ranges::binary_search(parts, part);
    });
    taken.insert(taken.end(), leaving.begin(), leaving.end());
    claim.parts.erase(leaving.begin(), leaving.end());
  }
  if (parts.empty()) {
    std::erase_if(provenance.claims, [&](const Claim& each) { return scope.covers(each.scope); });
  }
  return taken;
}

class Withdrawer {
 public:
  Withdrawer(Editor& editor, const Scope& scope)
      : editor_(editor), graph_(editor.graph()), scope_(scope) {}

  Removed run(std::span<const Withdrawal> batch) && {
    std::vector<VertexId> ids(batch.size());
    std::ranges::transform(batch, ids.begin(), &Withdrawal::entity);
    graph_.load_records(ids);
    for (const auto& [id, parts] : batch) {
      if (const Record* record = active_record(graph_, id)) withdraw(*record, parts);
    }
    remove_edges();
    for (const VertexId& id : removed_.from) touch(editor_, graph_.record(id));
    return std::move(removed_);
  }

 private:
  struct LostReference {
    const Record* holder;
    const Attribute* attribute;
    VertexId target;
  };

  void withdraw(Record record, std::span<const Part> parts) {
    Provenance provenance = provenance_of(record);
    for (const SentPart& part : take_parts(provenance, scope_, parts)) {
      checkpoint();
      if (!part.target) {
        if (!clear_value(record, provenance, part)) continue;
        ++removed_.values;
        removed_.from.insert(record.id);
      } else if (const Attribute* attribute = attribute_of(editor_, record, part);
                 attribute != nullptr && !provenance.has(part) &&
                 (attribute->def->is_optional || !is_single(*attribute))) {
        lost_.push_back({&graph_.record(record.id), attribute, *part.target});
      }
    }
    set_provenance(record, provenance, editor_.arena());
    editor_.save(record);
  }

  bool clear_value(Record& record, const Provenance& rest, const SentPart& part) {
    const bool is_custom = part.attribute == graph::Symbol::None;
    Bytes& fields = is_custom ? record.extras : record.attributes;
    const graph::Symbol field = is_custom ? graph::extra::kCustomAttributes : part.attribute;
    const Bytes stored = graph::find_field(fields, field);
    const auto agrees = [&](const Claim& claim) {
      const SentPart* other = claim.find(part);
      return other != nullptr && other->hash == part.hash;
    };
    if (!part.was_written || hash_of_value(stored) != part.hash ||
        std::ranges::any_of(rest.claims, agrees)) {
      return false;
    }
    std::string cleared;
    if (!is_custom) {
      const Attribute* attribute = attribute_of(editor_, record, part);
      if (attribute == nullptr || !attribute->def->is_optional) return false;
      // To another source that sends the attribute, a default would look like somebody's edit.
      if (!rest.has(part)) types::put_default(cleared, *attribute);
    }
    if (cleared == stored) return false;
    fields = editor_.arena().copy(graph::with_field(fields, field, cleared));
    return true;
  }

  static EdgeQuery query_of(const LostReference& lost, const Lane& lane) {
    EdgeQuery query = lane.query(lost.holder->id);
    query.far = lost.target;
    return query;
  }

  void remove_edges() {
    std::vector<EdgeQuery> queries;
    std::vector<VertexId> targets;
    for (const LostReference& lost : lost_) {
      for (const Lane& lane : lanes_of(*lost.attribute)) queries.push_back(query_of(lost, lane));
      targets.push_back(lost.target);
    }
    graph_.load_edges(queries);
    graph_.load_records(targets);

    types::IgnoredAttributes ignored;
    LinkWriter links(editor_, false, ignored);
    for (const LostReference& lost : lost_) {
      checkpoint();
      for (const Lane& lane : lanes_of(*lost.attribute)) {
        for (const Edge* edge : graph_.edges(query_of(lost, lane))) {
          if (note_on(*edge) != EdgeNote::Made || is_sent_by_target(lost, *lane.link)) continue;
          // Another source may be about to claim the edge from there, which changes only that
          // record.
          graph_.require_lock(lost.target, kcv::LockMode::Edit);
          links.disconnect(*lost.holder, *lost.attribute, {edge, lane});
          ++removed_.edges;
          removed_.from.insert(lost.holder->id);
        }
      }
    }
    links.finish();
  }

  bool is_sent_by_target(const LostReference& lost, const types::Link& link) {
    const Record& target = graph_.record(lost.target);
    if (target.deleted) return false;
    auto known = target_claims_.find(target.id);
    if (known == target_claims_.end()) {
      known = target_claims_.emplace(target.id, provenance_of(target)).first;
    }
    const types::Type& type = editor_.type_of(target);
    return std::ranges::any_of(
        std::array{far_attribute(link, type), inverse_attribute(*lost.attribute, link, type)},
        [&](const Attribute* back) {
          return back != nullptr && known->second.has({back->symbol, lost.holder->id});
        });
  }

  Editor& editor_;
  graph::Workspace& graph_;
  const Scope& scope_;
  std::vector<LostReference> lost_;
  std::unordered_map<VertexId, Provenance> target_claims_;
  Removed removed_;
};

Fate fate_of(const Record& record, const Scope& scope) {
  const Provenance provenance = provenance_of(record);
  const auto own = std::ranges::count_if(
      provenance.claims, [&](const Claim& each) { return scope.covers(each.scope); });
  if (own == 0) return Fate::None;
  return provenance.was_made && own == std::ssize(provenance.claims) ? Fate::Drop : Fate::Release;
}

}  // namespace

Removed plan_withdrawals(Editor& editor, const Scope& scope, std::span<const Withdrawal> batch) {
  return Withdrawer(editor, scope).run(batch);
}

std::vector<Absentee> survey_absentees(Editor& editor, const Scope& scope,
                                       std::span<const VertexId> ids) {
  editor.graph().load_records(ids);
  std::vector<Absentee> absentees(ids.size());
  std::vector<VertexId> droppable;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Record* record = active_record(editor.graph(), ids[i]);
    if (record == nullptr) continue;
    absentees[i] = {ids[i], record->guid, fate_of(*record, scope)};
    if (absentees[i].fate == Fate::Drop) droppable.push_back(ids[i]);
  }
  std::vector<std::vector<VertexId>> children = children_of(editor, droppable);
  auto next = children.begin();
  for (Absentee& each : absentees) {
    if (each.fate == Fate::Drop) each.children = std::move(*next++);
  }
  return absentees;
}

void plan_drops(Editor& editor, std::span<const VertexId> ids) {
  graph::Workspace& graph = editor.graph();
  std::vector<EdgeQuery> queries;
  for (const VertexId& id : ids) queries.push_back({id});
  graph.load_edges(queries);
  std::vector<const Edge*> of_others;
  for (const EdgeQuery& query : queries) {
    std::ranges::copy_if(graph.edges(query), std::back_inserter(of_others),
                         [](const Edge* edge) { return note_on(*edge) != EdgeNote::Made; });
  }
  for (const Record& before : plan_delete_only(editor, ids)) {
    if (editor.type_of(before).internal) continue;
    Record dropped = graph.record(before.id);
    Provenance provenance = provenance_of(dropped);
    provenance.was_dropped = true;
    set_provenance(dropped, provenance, editor.arena());
    graph.update(dropped);
  }
  for (const Edge* edge : of_others) {
    if (!edge->deleted) continue;
    Edge suspended = *edge;
    set_note(suspended, EdgeNote::Suspended, editor.arena());
    graph.update_edge(*edge, suspended);
  }
}

}  // namespace metagraph::catalog
