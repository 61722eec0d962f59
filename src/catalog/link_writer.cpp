#include "metagraph/catalog/link_writer.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/document_tags.h"
#include "metagraph/catalog/provenance.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/guids.h"

namespace metagraph::catalog {
namespace {

using graph::Direction;
using graph::Edge;
using graph::EdgeQuery;
using graph::Record;
using graph::VertexId;
using types::Attribute;
using types::Link;

EdgeQuery between(const Lane& lane, const VertexId& holder, const VertexId& far, bool deleted) {
  EdgeQuery query = lane.query(holder, deleted);
  query.far = far;
  return query;
}

// A symmetric link's edge may have been made from either end.
std::vector<Lane> both_ways(const Lane& lane) {
  if (!lane.link->symmetric) return {lane};
  return {lane, {lane.link, graph::opposite(lane.direction)}};
}

bool has_generated_guid(const Edge& edge) {
  const VertexId home = graph::home_of(edge.guid);
  return home == edge.from || home == edge.to || home.first_guid == edge.guid;
}

// The link through which `inverse` refers back to an entity of `holder_type`.
const Link& inverse_link(const Attribute& inverse, const types::Type& holder_type) {
  const auto found = std::ranges::find_if(inverse.links, [&](const Link& link) {
    return link.target == nullptr || holder_type.is_a(*link.target);
  });
  return found == inverse.links.end() ? inverse.links.front() : *found;
}

}  // namespace

LinkWriter::LinkWriter(Editor& editor, bool is_import, types::IgnoredAttributes& ignored)
    : editor_(editor),
      graph_(editor.graph()),
      is_import_(is_import),
      encoder_({.keep_nulls = is_import, .require_mandatory = !is_import, .ignored = &ignored}) {}

void LinkWriter::load(std::span<const LinkValue> values) {
  std::vector<EdgeQuery> queries;
  queries.reserve(values.size());
  for (const LinkValue& value : values) {
    for (const Lane& lane : lanes_of(*value.attribute)) {
      queries.push_back(lane.query(value.holder->id));
    }
  }
  graph_.load_edges(queries);

  Needs needs;
  for (const LinkValue& value : values) add_needs(value, needs);
  graph_.load_edges(needs.edges);
  graph_.load_edge_guids(needs.edge_guids);
  for (const auto& [far, attribute] : needs.singles) {
    for (const LinkedEdge& linked : editor_.edges_of(*far, *attribute)) {
      needs.departures.push_back({far, attribute, linked});
    }
  }
  load_departures(needs.departures);
}

// Fetches what disconnect() needs.
void LinkWriter::load_departures(std::span<const Departure> departures) {
  std::vector<VertexId> far_ends;
  for (const Departure& each : departures) far_ends.push_back(each.linked.far());
  graph_.load_records(far_ends);
  std::vector<EdgeQuery> opposites;
  for (const auto& [holder, attribute, linked] : departures) {
    const types::Type& far_type = editor_.type_of(graph_.record(linked.far()));
    const Attribute* inverse = inverse_attribute(*attribute, *linked.lane.link, far_type);
    if (inverse == nullptr) continue;
    for (const Lane& lane : lanes_of(*inverse)) {
      opposites.push_back(between(lane, linked.far(), holder->id, false));
    }
  }
  graph_.load_edges(opposites);
}

// Asks only for what a change would need, so that sending the same again stays cheap.
void LinkWriter::add_needs(const LinkValue& value, Needs& needs) {
  const VertexId& holder = value.holder->id;
  const auto need_far_side = [&](const Attribute* attribute, const Record& far, bool is_inverse) {
    if (attribute == nullptr || !(is_single(*attribute) || is_inverse)) return;
    for (const Lane& lane : lanes_of(*attribute)) {
      needs.edges.push_back(is_single(*attribute) ? lane.query(far.id)
                                                  : between(lane, far.id, holder, false));
    }
    if (is_single(*attribute)) needs.singles.emplace_back(&far, attribute);
  };

  ExistingEdges existing(editor_, value);
  const std::vector<Wish> wishes = wishes_of(editor_, value, is_import_);
  for (const Wish& wish : wishes) {
    const std::optional<LinkedEdge> found = existing.take(wish);
    if (wish.guid && (!found || found->edge->guid != wish.guid))
      needs.edge_guids.push_back(*wish.guid);
    if (found) continue;
    const types::Type& far_type = editor_.type_of(*wish.far);
    need_far_side(far_attribute(*wish.link, far_type), *wish.far, false);
    need_far_side(inverse_attribute(*value.attribute, *wish.link, far_type), *wish.far, true);
    if (is_import_ || value.is_synced || wish.far->deleted || value.holder->deleted) {
      for (const Lane& lane : both_ways(wish.lane())) {
        needs.edges.push_back(between(lane, holder, wish.far->id, true));
      }
    }
  }
  for (const LinkedEdge& leaving : existing.displaced(wishes)) {
    needs.departures.push_back({value.holder, value.attribute, leaving});
  }
}

void LinkWriter::write(const LinkValue& value) {
  const Attribute& attribute = *value.attribute;
  const std::vector<Wish> wishes = wishes_of(editor_, value, is_import_);
  const bool single = is_single(attribute);
  if (single && wishes.empty() && !value.references.empty()) return;  // Its target was skipped.

  ExistingEdges existing(editor_, value);
  std::vector<std::optional<LinkedEdge>> found;
  found.reserve(wishes.size());
  for (const Wish& wish : wishes) found.push_back(existing.take(wish));

  // Atlas lets a single end have several edges, and exports just one of them from that end.
  const bool keeps_others = is_import_ && single && !found.empty() && found[0];
  for (const LinkedEdge& other :
       keeps_others ? std::vector<LinkedEdge>() : existing.displaced(wishes)) {
    checkpoint();
    // Whoever sends back what they read has not left out what they could not see.
    const auto replaces = [&](const Wish& wish) {
      return single || (attribute.type->kind == types::Kind::Map && wish.slot == other.edge->slot);
    };
    if (graph_.hides(other.far()) && std::ranges::none_of(wishes, replaces)) continue;
    disconnect(*value.holder, attribute, other);
  }

  // What is appended to a list goes after the elements that it has, which keep their places.
  std::vector<LinkedEdge> listed;
  if (value.appends && is_ordered(attribute)) {
    listed = editor_.edges_of(*value.holder, attribute);
    std::ranges::sort(listed, listed_before);
  }
  for (std::size_t i = 0; i < wishes.size(); ++i) {
    checkpoint();
    const LinkedEdge linked = found[i] ? *found[i] : fulfil(value, wishes[i]);
    if (is_import_) import_details(linked, wishes[i]);
    if (!value.appends || !found[i]) listed.push_back(linked);
  }
  if (attribute.type->kind == types::Kind::Array) keep_order(value, listed);
}

// Makes the edge for a wish that no active edge meets.
LinkedEdge LinkWriter::fulfil(const LinkValue& value, const Wish& wish) {
  const Record& holder = *value.holder;
  Edge edge = new_edge(holder, *wish.link, *wish.far);
  edge.slot = wish.slot;
  if (is_import_) edge.deleted = wish.deleted.value_or(edge.deleted);

  if (!edge.deleted) {
    if (const Attribute* other_end = far_attribute(*wish.link, editor_.type_of(*wish.far))) {
      make_room(*wish.far, *other_end, holder);
    }
  }
  std::optional<LinkedEdge> linked;
  if (!edge.deleted) {
    linked = ledger_.take_back(
        holder, wish.link_is_named ? both_ways(wish.lane()) : lanes_of(*value.attribute), *wish.far,
        wish.slot);
  }
  if (!linked && (is_import_ || edge.deleted)) linked = former_edge(holder, wish);
  if (!linked && value.is_synced) linked = resync(holder, wish);
  if (!linked) {
    if (value.is_synced) set_note(edge, EdgeNote::Made, editor_.arena());
    const bool keeps_guid = wish.guid && graph_.relationship(*wish.guid) == nullptr;
    edge.guid = keeps_guid ? *wish.guid : graph_.new_edge_guid(edge.from, edge.to);
    edge.attributes = sent_attributes(wish, {}, true);
    linked = {&ledger_.add(edge), wish.lane()};
  }
  if (!edge.deleted) {
    ledger_.set_deleted(*linked->edge, false);
    note_connected(holder, *value.attribute, *linked);
  }
  return *linked;
}

Edge LinkWriter::new_edge(const Record& holder, const Link& link, const Record& far) {
  Edge edge = editor_.draft_edge(holder, link, far);
  // An entity's update time is at least that of its edges, and an import must not move it.
  if (is_import_) {
    edge.created = edge.updated = holder.updated.at < far.updated.at ? holder.updated : far.updated;
  }
  return edge;
}

// The deleted edge that a wish means, if any.
std::optional<LinkedEdge> LinkWriter::former_edge(const Record& holder, const Wish& wish) {
  for (const Lane& lane : both_ways(wish.lane())) {
    for (const Edge* edge : graph_.edges(between(lane, holder.id, wish.far->id, true))) {
      if (edge->slot == wish.slot && (!wish.guid || wish.guid == edge->guid)) return {{edge, lane}};
    }
  }
  return std::nullopt;
}

// Takes up an edge that a sync made and that was deleted, so that it is not listed twice.
std::optional<LinkedEdge> LinkWriter::resync(const Record& holder, const Wish& wish) {
  const std::optional<LinkedEdge> former = former_edge(holder, wish);
  if (!former || note_on(*former->edge) != EdgeNote::Made) return std::nullopt;
  Edge resumed = *former->edge;
  resumed.attributes = sent_attributes(wish, resumed.attributes, false);
  resumed.updated = editor_.stamp();
  graph_.update_edge(*former->edge, resumed);
  return former;
}

Bytes LinkWriter::sent_attributes(const Wish& wish, Bytes stored, bool is_new) {
  const types::Type* relationship = wish.link->relationship;
  if (relationship == nullptr || relationship->attributes.empty()) return stored;
  const json::Value sent = wish.reference->source["relationshipAttributes"];
  const json::Value attributes =
      sent.find("attributes") != nullptr || sent.find("typeName") != nullptr ? sent["attributes"]
                                                                             : sent;
  try {
    return editor_.arena().copy(encoder_.fields(*relationship, attributes, stored, is_new));
  } catch (const Error& error) {
    if (ends_the_call(error)) throw;
    throw Error(Code::InvalidRelationshipValue, cat(relationship->name(), ": ", error.message()),
                error.hint());
  }
}

// An import sets the guid, state, attributes and flow of tags of an edge that exists already too.
void LinkWriter::import_details(const LinkedEdge& linked, const Wish& wish) {
  const Edge& edge = *linked.edge;
  Edge changed = edge;
  // Older versions of Atlas kept an edge for each end, so the ends may disagree. The source wins.
  const bool may_rename = linked.lane.direction == Direction::Out || has_generated_guid(edge);
  if (may_rename && wish.guid && wish.guid != edge.guid &&
      graph_.relationship(*wish.guid) == nullptr) {
    changed.guid = *wish.guid;
  }
  changed.deleted = wish.deleted.value_or(edge.deleted);
  changed.attributes = sent_attributes(wish, edge.attributes, false);
  const json::Value sent = wish.reference->source;
  changed.propagation =
      types::parse_propagation(sent["propagateTags"].text()).value_or(edge.propagation);
  changed.extras =
      with_imported_blocks(editor_, edge.extras, sent["blockedPropagatedClassifications"]);
  graph_.update_edge(edge, changed);
}

// Frees a single attribute of `far` for `newcomer`. An import takes its edges as they come.
void LinkWriter::make_room(const Record& far, const Attribute& attribute, const Record& newcomer) {
  if (!is_single(attribute)) return;
  graph_.require_lock(far.id, kcv::LockMode::Edit);
  for (const LinkedEdge& other : editor_.edges_of(far, attribute)) {
    if (!is_import_ || other.far() == newcomer.id) disconnect(far, attribute, other);
  }
}

void LinkWriter::note_connected(const Record& holder, const Attribute& attribute,
                                const LinkedEdge& added) {
  const Link& link = *added.lane.link;
  const Record& far = graph_.record(added.far());
  ledger_.note_neighbour(far.id, added.edge);
  if (link.owned) ledger_.note_adoption(far.id, added.edge);
  if (link.relationship != nullptr && link.relationship->end_links[1 - link.end].owned) {
    ledger_.note_adoption(holder.id, added.edge);
  }
  if (const Attribute* inverse = inverse_attribute(attribute, link, editor_.type_of(far))) {
    add_inverse(far, *inverse, holder);
  }
}

void LinkWriter::add_inverse(const Record& far, const Attribute& inverse, const Record& holder) {
  const Link& link = inverse_link(inverse, editor_.type_of(holder));
  const Lane lane{&link, link.direction};
  if (!graph_.edges(between(lane, far.id, holder.id, false)).empty()) return;
  Edge edge = new_edge(far, link, holder);
  if (edge.deleted || inverse.type->kind == types::Kind::Map) return;
  make_room(far, inverse, holder);
  std::optional<LinkedEdge> linked = ledger_.take_back(far, {&lane, 1}, holder, {});
  if (!linked) {
    edge.guid = graph_.new_edge_guid(edge.from, edge.to);
    linked = {&ledger_.add(edge), lane};
  }
  if (link.owned) ledger_.note_adoption(holder.id, linked->edge);
}

void LinkWriter::disconnect(const Record& holder, const Attribute& attribute,
                            const LinkedEdge& linked) {
  const Link& link = *linked.lane.link;
  const Record& far = graph_.record(linked.far());
  ledger_.drop(*linked.edge);
  if (link.owned) ledger_.note_release(far.id);
  if (editor_.types().symbols().name(link.label).starts_with("r:")) {
    ledger_.note_neighbour(far.id, linked.edge);
  }
  if (const Attribute* inverse = inverse_attribute(attribute, link, editor_.type_of(far))) {
    for (const Lane& lane : lanes_of(*inverse)) {
      for (const Edge* edge : graph_.edges(between(lane, far.id, holder.id, false)))
        ledger_.drop(*edge);
    }
    ledger_.note_neighbour(far.id, linked.edge);
  }
}

// Numbers the edges only if they would not be listed as sent anyway. A set keeps the order that it
// has for as long as its members stay the same.
void LinkWriter::keep_order(const LinkValue& value, std::span<const LinkedEdge> sent) {
  if (std::ranges::is_sorted(sent, listed_before) ||
      (!is_ordered(*value.attribute) &&
       (value.appends || !has_changed(*value.holder, *value.attribute)))) {
    return;
  }
  std::uint32_t position = 0;
  for (const LinkedEdge& linked : sent) {
    Edge placed = *linked.edge;
    (linked.lane.direction == Direction::Out ? placed.from_position : placed.to_position) =
        ++position;
    graph_.update_edge(*linked.edge, placed);
  }
}

bool LinkWriter::has_changed(const Record& holder, const Attribute& attribute) {
  return std::ranges::any_of(lanes_of(attribute), [&](const Lane& lane) {
    return graph_.edges_differ(holder.id, lane.link->label, lane.direction);
  });
}

}  // namespace metagraph::catalog
