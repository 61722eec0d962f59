#include "metagraph/catalog/undo_plan.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/restoration.h"
#include "metagraph/catalog/tag_values.h"
#include "metagraph/catalog/undo_entities.h"
#include "metagraph/catalog/undo_values.h"
#include "metagraph/catalog/versions.h"

namespace metagraph::catalog {
namespace {

using graph::Direction;
using graph::Edge;
using graph::EdgeQuery;
using graph::Record;
using graph::Tagging;
using graph::VertexId;
using Reason = Conflict::Reason;

bool is_active(const std::optional<Edge>& edge) { return edge && !edge->deleted; }

EdgeQuery between_ends(const Edge& edge, bool deleted) {
  return {edge.from, edge.label, Direction::Out, deleted, edge.to};
}

bool say_the_same(const std::optional<Tagging>& a, const std::optional<Tagging>& b) {
  return a && b ? a->says_the_same(*b) : !a && !b;
}

class UndoPlanner {
 public:
  UndoPlanner(Editor& editor, const Effects& effects)
      : editor_(editor), graph_(editor.graph()), effects_(effects) {}

  // Edges that were made go first, to free the ends and entities that old ones need.
  Undone plan() && {
    editor_.take_back_copies();
    load();
    entities_.survey();
    for (const auto& [guid, effect] : effects_.edges) {
      if (effect.after) undo_edge(*effect.after, effect.before);
    }
    entities_.apply();
    restore_edges();
    for (const auto& [tag, effect] : effects_.taggings) undo_tagging(tag, effect);
    for (const auto& [id, changes] : touched_) {
      const Record* record = entities_.present(id);
      if (changes > 0 && record != nullptr && effects_.records.contains(id))
        touch(editor_, *record);
    }
    return std::move(undone_);
  }

 private:
  void load() {
    std::vector<VertexId> ids;
    std::vector<EdgeQuery> queries;
    std::vector<graph::Holding> taggings;
    for (const auto& [id, effect] : effects_.records) ids.push_back(id);
    for (const auto& [guid, effect] : effects_.edges) {
      const Edge& edge = effect.after ? *effect.after : effect.before.value();
      ids.insert(ids.end(), {edge.from, edge.to});
      queries.push_back(between_ends(edge, false));
      if (!effect.after) queries.push_back(between_ends(edge, true));
    }
    for (const auto& [tag, effect] : effects_.taggings) {
      ids.push_back(tag.source);
      taggings.push_back(graph::Holding::direct(tag));
    }
    graph_.load_records(ids);
    graph_.load_edges(queries);
    editor_.tags().load(taggings);
  }

  const Edge* stored(const Edge& edge, bool deleted) {
    const std::vector<const Edge*> edges = graph_.edges(between_ends(edge, deleted));
    const auto found = std::ranges::find(edges, edge.guid, &Edge::guid);
    return found == edges.end() ? nullptr : *found;
  }

  void count(const Edge& edge) {
    ++undone_.edges;
    for (const VertexId& end : {edge.from, edge.to}) ++touched_[end];
  }

  // The attribute that shows the edge at one of its ends, if that is active.
  const types::Attribute* attribute_at(const Edge& edge, Direction direction) const {
    const Record* end = entities_.present(edge.near(direction));
    if (end == nullptr || end->deleted) return nullptr;
    return view_of(editor_.type_of(*end), edge.label, direction).attribute;
  }

  // On an end that is still there. One that takes a single entity says the most.
  void report(const Edge& edge, Reason reason) {
    if (entities_.is_held(edge.from) || entities_.is_held(edge.to)) return;
    const types::Attribute* at_source = attribute_at(edge, Direction::Out);
    const types::Attribute* at_target = attribute_at(edge, Direction::In);
    const bool on_target = at_source == nullptr || (at_target != nullptr && is_single(*at_target));
    if (const types::Attribute* attribute = on_target ? at_target : at_source) {
      const Record& end = *entities_.present(on_target ? edge.to : edge.from);
      undone_.add(conflict_at(editor_.types(), end, reason, attribute->name()));
    }
  }

  void undo_edge(const Edge& after, const std::optional<Edge>& before) {
    checkpoint();
    const Edge* now = stored(after, false);
    if (is_active(before)) {
      if (now != nullptr) return undo_update(*before, after, *now);
      if (!catalog::say_the_same(*before, after)) report(after, Reason::Deleted);
      return;
    }
    if (now == nullptr) return;
    if (!entities_.goes(after.from) && !entities_.goes(after.to)) {
      if (entities_.is_held(after.from) || entities_.is_held(after.to)) return;
      if (!catalog::say_the_same(*now, after)) return report(after, Reason::Edited);
    }
    count(after);
    for (const Direction direction : {Direction::Out, Direction::In}) {
      const types::Attribute* attribute = attribute_at(*now, direction);
      if (attribute == nullptr || !is_single(*attribute)) continue;
      vacated_.try_emplace({now->near(direction), attribute}, *now);
    }
    if (before) {
      graph_.update_edge(*now, *before);
    } else if (after.relationship != graph::Symbol::None &&
               editor_.types().symbols().name(after.relationship) == kTermAssignment) {
      graph_.remove_edge(*now);  // As unassigning does.
    } else {
      editor_.delete_edge(*now);
    }
  }

  void undo_update(const Edge& before, const Edge& after, const Edge& now) {
    Edge undone = now;
    for (const auto place : {&Edge::from_position, &Edge::to_position}) {
      if (now.*place == after.*place) undone.*place = before.*place;
    }
    if (catalog::say_the_same(now, after)) {
      undone.propagation = before.propagation;
      undone.attributes = before.attributes;
      undone.extras = before.extras;
    } else if (!catalog::say_the_same(before, after) && !catalog::say_the_same(before, now)) {
      report(now, Reason::Edited);
    }
    if (undone == now) return;
    count(now);
    graph_.update_edge(now, undone);
  }

  bool has_ends(const Edge& edge) const {
    const Record* from = entities_.present(edge.from);
    const Record* to = entities_.present(edge.to);
    if (from == nullptr || to == nullptr || to->deleted) return false;
    // Some edges outlive their source. But nothing goes back to a parent that was deleted since.
    return !from->deleted || (effects_.seen_deleted.contains(edge.from) &&
                              !dies_with_source(editor_.type_of(*from), edge.label));
  }

  bool has_type(graph::Symbol type) const {
    const types::Registry& types = editor_.types();
    return type == graph::Symbol::None ||
           is_type_since(types, types.symbols().name(type), effects_.began);
  }

  void restore_edges() {
    std::vector<const Edge*> lost;
    std::vector<const Edge*> dead_ends;
    std::vector<Guid> removed;
    for (const auto& [guid, effect] : effects_.edges) {
      checkpoint();
      if (effect.after || !is_active(effect.before)) continue;
      const Edge& edge = effect.before.value();
      if (!has_ends(edge)) {
        report(edge, Reason::Deleted);
        dead_ends.push_back(&edge);
      } else if (!has_type(edge.relationship)) {
        report(edge, Reason::TypeDeleted);
      } else if (stored(edge, false) == nullptr) {
        lost.push_back(&edge);
        if (stored(edge, true) == nullptr) removed.push_back(guid);
      }
    }
    load_rivals(editor_, lost);
    graph_.load_edge_guids(removed);
    for (const Edge* edge : lost) restore_edge(*edge);
    for (const Edge* edge : dead_ends) keep_successors(*edge);
  }

  // An entity that cannot go back to its old parent stays with the new one.
  void keep_successors(const Edge& edge) {
    for (const Direction direction : {Direction::Out, Direction::In}) {
      const auto found = vacated_.find({edge.near(direction), attribute_at(edge, direction)});
      if (found == vacated_.end()) continue;
      const Edge& successor = found->second;
      if (!has_ends(successor) || rival_of(editor_, successor) != nullptr) continue;
      put_back(successor);
      --undone_.edges;
      for (const VertexId& end : {successor.from, successor.to}) --touched_[end];
    }
  }

  void put_back(Edge edge) {
    if (const Edge* deleted = stored(edge, true)) return graph_.update_edge(*deleted, edge);
    if (graph_.relationship(edge.guid) != nullptr) edge.guid = graph_.new_guid();
    graph_.add_edge(edge);
  }

  void restore_edge(Edge edge) {
    checkpoint();
    if (const Edge* rival = rival_of(editor_, edge)) {
      // Somebody may have made the same link again.
      if (rival->label != edge.label ||
          std::minmax(rival->from, rival->to) != std::minmax(edge.from, edge.to)) {
        report(edge, Reason::Edited);
      }
      return;
    }
    edge.updated = editor_.stamp();
    put_back(edge);
    count(edge);
  }

  void undo_tagging(const graph::TagId& tag, const Effect<Tagging>& effect) {
    checkpoint();
    const std::optional<Tagging> now = direct_tagging(editor_, tag);
    if (say_the_same(effect.before, effect.after) || say_the_same(effect.before, now) ||
        entities_.is_held(tag.source)) {
      return;
    }
    const Record* source = entities_.present(tag.source);
    if (const std::optional<Reason> reason = obstacle(effect, now, source)) {
      if (source == nullptr) return;
      const std::string name(editor_.types().symbols().name(tag.type));
      return undone_.add(conflict_at(editor_.types(), *source, *reason, name));
    }
    ++undone_.tags;
    ++touched_[tag.source];
    if (!effect.before) return editor_.tags().remove(graph::Holding::direct(tag));
    Tagging undone = *effect.before;
    undone.source_guid = source->guid;
    undone.source_state =
        source->deleted ? graph::SourceState::Deleted : graph::SourceState::Active;
    undone.updated = editor_.stamp();
    editor_.tags().put(undone);
  }

  std::optional<Reason> obstacle(const Effect<Tagging>& effect, const std::optional<Tagging>& now,
                                 const Record* source) const {
    if (!say_the_same(effect.after, now)) return Reason::Edited;
    if (!effect.before) return std::nullopt;
    if (source == nullptr ||
        (source->deleted && effect.before->source_state == graph::SourceState::Active)) {
      return Reason::Deleted;
    }
    if (!has_type(effect.before->id.type)) return Reason::TypeDeleted;
    return std::nullopt;
  }

  Editor& editor_;
  graph::Workspace& graph_;
  const Effects& effects_;
  Undone undone_;
  EntityUndo entities_{editor_, effects_, undone_};
  // The edges that the plan has taken from ends that hold a single entity, as they were.
  std::pmr::map<std::pair<VertexId, const types::Attribute*>, Edge> vacated_{&editor_.arena()};
  // How many of an entity's edges and tags the plan has changed.
  std::pmr::map<VertexId, int> touched_{&editor_.arena()};
};

}  // namespace

Undone plan_undo(Editor& editor, const Effects& effects) {
  return UndoPlanner(editor, effects).plan();
}

}  // namespace metagraph::catalog
