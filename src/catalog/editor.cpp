#include "metagraph/catalog/editor.h"

#include <algorithm>

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/events.h"
#include "metagraph/catalog/plan_privileges.h"
#include "metagraph/catalog/propagation.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/catalog/versions.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/value_json.h"

namespace metagraph::catalog {
namespace {

using graph::Record;

// A deleted entity gives up its unique values.
Bytes indexed_value(const Record* record, const types::Attribute& attribute) {
  if (record == nullptr || record->deleted) return {};
  return graph::find_field(record->attributes, attribute.symbol);
}

}  // namespace

Editor::Editor(Session& session, Arena& arena, const types::Registry* next)
    : session_(session),
      types_(session.types()),
      stamp_(session.stamp()),
      in_play_{&types_, next},
      graph_(session.store(), arena, session.guid_maker()),
      bystanders_(graph_, session.store(), types_) {
  stamp_.by = arena.copy(stamp_.by);
  if (Screen* screen = hiding_screen(session)) {
    graph_.hide([screen](const graph::VertexId& id) { return !screen->sees(id); });
  }
}

const Record& Editor::require(const Guid& guid) {
  const Record* record = graph_.find(guid);
  if (record == nullptr || record->guid != guid) throw_no_entity(guid);
  return *record;
}

const Record& Editor::create(const Record& record, std::optional<Guid> guid) {
  const Record& created = graph_.create(record, guid);
  index(nullptr, &created);
  return created;
}

void Editor::save(const Record& record) {
  graph_.require_shown(record.id);
  index(&graph_.record(record.id), &record);
  graph_.update(record);
}

void Editor::remove(const Record& record) {
  graph_.require_shown(record.id);
  index(&record, nullptr);
  graph_.remove(record.id);
}

void Editor::index(const Record* before, const Record* after) {
  const Record& record = after != nullptr ? *after : *before;
  for (const types::Attribute* attribute : type_of(record).unique_attributes) {
    const Bytes old_value = indexed_value(before, *attribute);
    const Bytes new_value = indexed_value(after, *attribute);
    if (old_value == new_value) continue;
    if (!old_value.empty()) {
      graph_.release(graph::unique_key(attribute->symbol, old_value, arena()), record.id);
    }
    if (!new_value.empty()) hold(record, *attribute, new_value);
  }
}

void Editor::hold(const Record& record, const types::Attribute& attribute, Bytes value) {
  const Bytes key = graph::unique_key(attribute.symbol, value, arena());
  for (const graph::Holder& holder : graph_.holders(key)) {
    if (holder.type != record.type) continue;
    const json::Value shown = types::value_json(*attribute.type, value, types_.symbols(), arena());
    const std::string clash = cat("attribute ", in_quotes(attribute.name()), ": ",
                                  json::excerpt(shown), " must be unique, and ");
    if (graph_.hides(holder.vertex)) {
      throw Error(Code::AccessDenied,
                  cat("permission denied: ", clash, "an entity that a policy hides has it"));
    }
    throw Error(Code::EntityExists, cat(clash, type_of(record).name(), ' ',
                                        graph_.record(holder.vertex).guid.to_string(), " has it"));
  }
  graph_.hold(key, {record.type, record.id});
}

void Editor::load_unique_values(std::span<const Record* const> records) {
  std::vector<Bytes> keys;
  for (const Record* record : records) {
    for (const types::Attribute* attribute : type_of(*record).unique_attributes) {
      const Bytes value = indexed_value(record, *attribute);
      if (!value.empty()) keys.push_back(graph::unique_key(attribute->symbol, value, arena()));
    }
  }
  graph_.load_holders(keys);
}

graph::Edge Editor::draft_edge(const Record& holder, const types::Link& link,
                               const Record& far) const {
  const bool outgoing = link.direction == graph::Direction::Out;
  const Record& from = outgoing ? holder : far;
  const Record& to = outgoing ? far : holder;
  graph::Edge edge{.from = from.id, .to = to.id, .label = link.label};
  if (link.relationship != nullptr) edge.relationship = link.relationship->symbol;
  edge.deleted = to.deleted || (from.deleted && dies_with_source(type_of(from), link.label));
  edge.propagation = default_propagation(link);
  edge.created = edge.updated = stamp_;
  return edge;
}

void Editor::delete_edge(const graph::Edge& edge) {
  if (type_of(graph_.record(edge.from)).internal && type_of(graph_.record(edge.to)).internal) {
    graph_.remove_edge(edge);
    return;
  }
  graph::Edge deleted = edge;
  deleted.deleted = true;
  deleted.updated = stamp_;
  graph_.update_edge(edge, deleted);
}

std::vector<LinkedEdge> Editor::edges_of(const Record& holder, const types::Attribute& attribute,
                                         bool deleted) {
  std::vector<LinkedEdge> found;
  for (const Lane& lane : lanes_of(attribute)) {
    for (const graph::Edge* edge : graph_.edges(lane.query(holder.id, deleted))) {
      if (!is_mirror(*edge, lane)) found.push_back({edge, lane});
    }
  }
  return found;
}

bool Editor::commit(graph::Origin origin, const DirectoryChanges& directory) {
  if (origin == graph::Origin::Entities || origin == graph::Origin::Tracking)
    count_versions(graph_);
  propagate(*this);
  graph::WriteSet writes(arena());
  const std::vector<graph::Touch> touches = graph_.collect(writes);
  tags_.collect(writes);
  if (writes.empty() && directory.replaced.empty()) return true;
  Screen* screen = session_.screen();
  if (screen != nullptr) require_privileges(*this, *screen);
  kcv::Store& store = session_.store();
  // A link's event names the neighbour, and takes its tags, so a rename or a block overlaps with
  // it.
  for (const auto& [id, before, after, relinked] : touches) {
    if (before != nullptr && after != nullptr && before != after &&
        !look_alike(types_, *before, *after)) {
      writes.lock(graph::record_address(before->id), kcv::LockMode::Exclusive);
    }
  }
  graph::LoggedChange logged{
      session_.byline(), origin,
      events_of(touches, tags_.changes(), link_actions_, types_, bystanders_)};
  tags_changed_ = std::ranges::count_if(logged.events, [&](const graph::Event& event) {
    return event.is_about_tag() && (screen == nullptr || graph_.is_new(event.vertex) ||
                                    screen->sees_tag(event.vertex, event.tag.type));
  });
  const Contention contention =
      writes.excludes_linkers() ? Contention::MayStarve : Contention::Fair;
  return session_.attempt(contention, [&] {
    writes.take_locks(store);
    if (!session_.still_holds(graph_.reads_to_check())) return false;
    if (!bystanders_.reads().empty() && !session_.still_holds(bystanders_.reads())) return false;
    kcv::ChangeId change = session_.next_change();
    if (!writes.claim(store, change)) return false;
    // Another writer may have held a claimed cell and given it up. This change follows that one.
    if (!session_.is_last_change(change))
      writes.renumber_claims(store, change = session_.next_change());
    session_.note_events(logged.events);
    writes.write(store, change, std::move(logged));
    if (screen != nullptr) screen->forget();
    session_.directory().apply(directory);
    change_ = change;
    return true;
  });
}

}  // namespace metagraph::catalog
