#include "metagraph/catalog/undo_entities.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/provenance.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/restoration.h"
#include "metagraph/catalog/tag_values.h"
#include "metagraph/catalog/undo_values.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

using graph::Direction;
using graph::Edge;
using graph::Record;
using graph::VertexId;
using Reason = Conflict::Reason;

bool is_active(const std::optional<Record>& record) { return record && !record->deleted; }
bool is_active(const Record* record) { return record != nullptr && !record->deleted; }

}  // namespace

bool say_the_same(const Edge& a, const Edge& b) {
  return a.propagation == b.propagation && a.attributes == b.attributes &&
         graph::blocks_in(a.extras) == graph::blocks_in(b.extras);
}

Conflict conflict_at(const types::Registry& types, const Record& record, Reason reason,
                     std::string part) {
  const std::string_view type_name = types.symbols().name(record.type);
  const types::Type* type = types.find(type_name);
  const auto name = type != nullptr ? qualified_name(*type, record) : std::nullopt;
  return {record.guid, std::string(type_name), std::optional<std::string>(name), std::move(part),
          reason};
}

const Record* EntityUndo::present(const VertexId& id) const {
  const Record* record = graph_.known_record(id);
  const bool is_removed = is_active(record) && goes(id) && has_applied_;
  return is_removed ? nullptr : record;
}

void EntityUndo::hold(const Record& record, Reason reason) {
  held_.insert(record.id);
  undone_.add(conflict_at(editor_.types(), record, reason));
}

// The owner may be gone, so each end is asked.
EntityUndo::Dependents EntityUndo::owners_by_child(std::optional<Edge> Effect<Edge>::*side) const {
  const auto link_at = [&](const Edge& edge, Direction direction) -> const types::Link* {
    const auto draft = drafts_.find(edge.near(direction));
    const Record* end = draft != drafts_.end() ? &draft->second : present(edge.near(direction));
    return end == nullptr ? nullptr : view_of(editor_.type_of(*end), edge.label, direction).link;
  };
  Dependents owners;
  for (const auto& [guid, effect] : effects_.edges) {
    checkpoint();
    const std::optional<Edge>& edge = effect.*side;
    if (!edge || edge->deleted) continue;
    for (const Direction down : {Direction::Out, Direction::In}) {
      const types::Link* from_owner = link_at(*edge, down);
      const types::Link* from_child = link_at(*edge, graph::opposite(down));
      if ((from_owner != nullptr && from_owner->owned) ||
          (from_child != nullptr && from_child->relationship != nullptr &&
           from_child->relationship->end_links[1 - from_child->end].owned)) {
        owners.emplace(edge->far(down), edge->near(down));
      }
    }
  }
  return owners;
}

// What was made

void EntityUndo::survey() {
  std::vector<VertexId> made;
  std::vector<graph::EdgeQuery> queries;
  for (const auto& [id, effect] : effects_.records) {
    if (is_active(effect.before) || !is_active(effect.after) || !is_active(present(id))) continue;
    made.push_back(id);
    queries.push_back({id});
  }
  editor_.tags().load_holders(made);
  graph_.load_edges(queries);
  std::vector<VertexId> ends;
  for (const graph::EdgeQuery& query : queries) {
    for (const Edge* edge : graph_.edges(query)) ends.insert(ends.end(), {edge->from, edge->to});
  }
  graph_.load_records(ends);

  std::vector<VertexId> staying;
  for (const VertexId& id : made) {
    checkpoint();
    if (is_edited(*present(id), effects_.records.at(id))) {
      hold(*present(id), Reason::Edited);
      staying.push_back(id);
    } else {
      going_.insert(id);
    }
  }
  const Dependents owners = staying.empty() ? Dependents() : owners_by_child(&Effect<Edge>::after);
  for (std::size_t i = 0; i < staying.size(); ++i) {
    for (auto [each, end] = owners.equal_range(staying[i]); each != end; ++each) {
      if (going_.erase(each->second) == 0) continue;
      hold(*present(each->second), Reason::OwnsEdited);
      staying.push_back(each->second);
    }
  }
}

bool EntityUndo::is_edited(const Record& now, const Effect<Record>& effect) {
  Record unstamped = now;
  unstamped.updated = effect.after.value().updated;
  unstamped.version = effect.after.value().version;
  return unstamped != effect.after || has_other_tags(now.id) || has_other_edges(now.id, effect);
}

bool EntityUndo::has_other_tags(const VertexId& id) {
  return std::ranges::any_of(editor_.tags().tags_of(id), [&](const graph::TagId& tag) {
    const auto now = tag.source == id ? direct_tagging(editor_, tag) : std::nullopt;
    const auto effect = effects_.taggings.find(tag);
    return now && (effect == effects_.taggings.end() || !effect->second.after ||
                   !now->says_the_same(*effect->second.after));
  });
}

bool EntityUndo::has_other_edges(const VertexId& id, const Effect<Record>& effect) {
  return std::ranges::any_of(graph_.edges({id}), [&](const Edge* edge) {
    if (graph_.record(edge->from).deleted || graph_.record(edge->to).deleted) return false;
    const auto made = effects_.edges.find(edge->guid);
    if (made != effects_.edges.end() && made->second.after) {
      return !say_the_same(*edge, *made->second.after);
    }
    // A deleted entity keeps some active edges, and had them when it was brought back.
    return !effect.before || edge->created.at > effects_.began / 1000;
  });
}

// What was there before

void EntityUndo::apply() {
  plan_delete_only(editor_, std::vector(going_.begin(), going_.end()));
  has_applied_ = true;
  undone_.deleted = std::ssize(going_);
  for (const auto& [id, effect] : effects_.records) {
    checkpoint();
    if (effect.before && !is_held(id)) draft(id, effect);
  }
  settle_claims();
  save_drafts();
}

void EntityUndo::draft(const VertexId& id, const Effect<Record>& effect) {
  const types::Registry& types = editor_.types();
  const Record& before = effect.before.value();
  const Record* now = present(id);
  if (!effect.after) {
    if (now != nullptr) return;
    if (!is_type_since(types, types.symbols().name(before.type), effects_.began)) {
      return hold(before, Reason::TypeDeleted);
    }
    drafts_.emplace(id, before);
    return;
  }
  const Record& after = *effect.after;
  if (now == nullptr || now->type != after.type || (now->deleted && !after.deleted && !goes(id))) {
    // A mere stamp stood for an edge or a tag, which has its own report.
    const Record undone =
        undo_values(types, effects_.began, before, after, after, editor_.arena()).record;
    if (!before.deleted && (after.deleted || !same_but_for_provenance(undone, after))) {
      hold(now != nullptr ? *now : after, Reason::Deleted);
    }
    return;
  }
  UndoneValues values = undo_values(types, effects_.began, before, after, *now, editor_.arena());
  for (std::string& part : values.edited) {
    undone_.add(conflict_at(types, *now, Reason::Edited, std::move(part)));
  }
  if (after.deleted && !before.deleted) values.record.deleted = false;
  if (values.record != *now) drafts_.emplace(id, values.record);
}

bool EntityUndo::comes_back(const VertexId& id) const {
  const auto draft = drafts_.find(id);
  return draft != drafts_.end() && !draft->second.deleted && !is_active(present(id));
}

bool EntityUndo::changes_name(const VertexId& id) const {
  const auto draft = drafts_.find(id);
  return draft != drafts_.end() && is_active(present(id)) &&
         unique_keys_of(editor_, draft->second) != unique_keys_of(editor_, *present(id));
}

// An entity gets its old name if whoever has it now moves on, and comes back if its owner is there.
// Each draft that has to be given up may take others with it.
void EntityUndo::settle_claims() {
  std::vector<VertexId> claimants;
  std::vector<Bytes> keys;
  for (const auto& [id, record] : drafts_) {
    checkpoint();
    if (!comes_back(id) && !changes_name(id)) continue;
    claimants.push_back(id);
    std::ranges::copy(unique_keys_of(editor_, record), std::back_inserter(keys));
    if (const Record* now = present(id)) {
      std::ranges::copy(unique_keys_of(editor_, *now), std::back_inserter(keys));
    }
  }
  if (claimants.empty()) return;
  graph_.load_holders(keys);

  using Failure = std::pair<VertexId, Reason>;
  std::vector<Failure> failures;
  std::multimap<VertexId, Failure> consequences;
  const auto needs = [&](const Failure& otherwise, const VertexId& other, bool may_help) {
    if (may_help) {
      consequences.emplace(other, otherwise);
    } else {
      failures.push_back(otherwise);
    }
  };
  const Dependents owners = owners_by_child(&Effect<Edge>::before);
  for (const VertexId& id : claimants) {
    for (const VertexId& other : namesakes_of(editor_, drafts_.at(id))) {
      needs({id, Reason::NameTaken}, other, changes_name(other));
    }
    for (auto [each, end] = owners.equal_range(id); each != end && comes_back(id); ++each) {
      const VertexId& owner = each->second;
      if (!is_active(present(owner))) needs({id, Reason::OwnerDeleted}, owner, comes_back(owner));
    }
  }
  for (std::size_t i = 0; i < failures.size(); ++i) {
    checkpoint();
    const auto [id, reason] = failures[i];
    if (!comes_back(id) && !changes_name(id)) continue;
    give_up(id, reason);
    for (auto [each, end] = consequences.equal_range(id); each != end; ++each) {
      failures.push_back(each->second);
    }
  }
}

void EntityUndo::give_up(const VertexId& id, Reason reason) {
  Record& draft = drafts_.at(id);
  if (comes_back(id)) {
    hold(draft, reason);
    drafts_.erase(id);
    return;
  }
  const Record& now = *present(id);
  for (const types::Attribute* attribute : editor_.type_of(now).unique_attributes) {
    const Bytes kept = graph::find_field(now.attributes, attribute->symbol);
    if (kept == graph::find_field(draft.attributes, attribute->symbol)) continue;
    undone_.add(conflict_at(editor_.types(), now, reason, attribute->name()));
    draft.attributes =
        editor_.arena().copy(graph::with_field(draft.attributes, attribute->symbol, kept));
  }
  if (draft == now) drafts_.erase(id);
}

void EntityUndo::save_drafts() {
  for (auto& [id, draft] : drafts_) {
    checkpoint();
    if (comes_back(id)) {
      ++undone_.restored;
    } else if (goes(id) || same_but_for_provenance(draft, *present(id))) {
      continue;
    } else {
      ++undone_.updated;
    }
    draft.updated = editor_.stamp();
    if (!changes_name(id)) continue;
    // Entities may swap names, so all let go of theirs first.
    Record nameless = *present(id);
    nameless.deleted = true;
    editor_.save(nameless);
  }
  for (const auto& [id, draft] : drafts_) {
    checkpoint();
    if (present(id) == nullptr) {
      graph_.find(draft.guid);
      editor_.create(draft, id.first_guid);
    }
    editor_.save(draft);
  }
}

}  // namespace metagraph::catalog
